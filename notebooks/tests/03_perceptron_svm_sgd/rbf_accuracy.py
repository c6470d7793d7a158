from otter.test_files import test_case

OK_FORMAT = False

name = "rbf_accuracy"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(rbf_accuracy, np):
    from mlcourse.checks import call

    train = (np.array([[-2.0], [-0.5], [0.5], [2]]), np.array([1, -1, -1, 1]))
    held_out = (np.array([[-2.1], [0], [1.9], [0.4]]), np.array([1, -1, 1, 1]))
    result = call(rbf_accuracy, train=train, held_out=held_out, C=10.0, gamma=1.0)
    result.equals(0.75, "Fit on train alone, with the RBF kernel, and measure on held_out.")

