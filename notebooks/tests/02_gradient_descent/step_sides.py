from otter.test_files import test_case

OK_FORMAT = False

name = "step_sides"
points = None

@test_case(points=2, hidden=False, 
    success_message="Points that remain in hidden tests: 6 of 8.")
def test_paper_case(step_sides, quadratic, np):
    from mlcourse.checks import call

    f, grad = quadratic([[4]], [0], 1)
    xs = np.array([[2], [1], [0.5]])
    result = call(step_sides, f=f, grad=grad, xs=xs, x_star=np.array([0.0]), L=4.0)
    expected = {
        "descent": ([6, 1.5], [4, 1]),
        "identity": ([16, 4], [16, 4]),
        "combined": ([16, 4], [18, 4.5]),
        "progress": ([2, 0.5], [12, 3]),
    }
    result.equals(expected, "Here f(x) = 2x^2 + 1. [0] is the left side and [1] the right.")

