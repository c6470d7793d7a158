from otter.test_files import test_case

OK_FORMAT = False

name = "run_sides"
points = None

@test_case(points=2, hidden=False, 
    success_message="Points that remain in hidden tests: 4 of 6.")
def test_paper_case(run_sides, quadratic, np):
    from mlcourse.checks import call

    f, _ = quadratic([[4]], [0], 1)
    result = call(run_sides, f=f, xs=np.array([[2], [1], [0.5]]), x_star=np.array([0.0]), L=4.0)
    expected = {
        "average": ([2, 1.25], [12, 7.5]),
        "last": ([3, 1.5], [3, 2.25]),
        "theorem": ([2, 0.5], [16, 8]),
    }
    result.equals(expected, "Here f(x) = 2x^2 + 1. [0] is the left side and [1] the right.")

