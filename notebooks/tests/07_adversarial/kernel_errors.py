from otter.test_files import test_case

OK_FORMAT = False

name = "kernel_errors"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(kernel_errors, np):
    from mlcourse.checks import call

    def all_ones(D):
        return np.ones((2, D))

    result = call(kernel_errors, features=all_ones, K=np.eye(2), sizes=[1, 2], repeats=3)
    expected = [0.70710678, 1.58113883]
    result.diagnose([0.5, 2.5], expected, "These are the squares of the errors.")
    result.equals(expected, "Write out the four entries of the difference for D = 2.", atol=1e-6)

