from otter.test_files import test_case

OK_FORMAT = False

name = "softmax"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 4.")
def test_paper_case(softmax_loss, np):
    from mlcourse.checks import call

    result = call(
        softmax_loss, W=np.zeros((2, 3)), X=np.array([[1.0, 0], [1, 2]]), y=np.array([0, 2])
    )
    loss, gradient = result.parts(2)
    loss.diagnose(np.log(9), np.log(3), "This is n times too large. Is E a sum or a mean?")
    loss.equals(np.log(3), "Print P. Each of its rows should add up to 1.")
    gradient.equals(
        np.array([[-1, 2, -1], [2, 2, -4]]) / 6,
        "Print P and Y, and compare them with the paper case.",
    )
    result.keeps_inputs()

