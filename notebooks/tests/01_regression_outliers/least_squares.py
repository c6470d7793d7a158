from otter.test_files import test_case

OK_FORMAT = False

name = "least_squares"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(fit_linear, np):
    from mlcourse.checks import call

    result = call(fit_linear, X=np.array([[1.0, 0], [1, 1], [1, 2]]), y=np.array([-1.0, 1, 1]))
    result.equals([-2 / 3, 1], "Print both sides of the normal equations for your w.")
    result.keeps_inputs()

