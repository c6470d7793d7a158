from otter.test_files import test_case

OK_FORMAT = False

name = "hard_dual"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(hard_dual, np):
    from mlcourse.checks import call

    K, y = np.array([[1.0, 0, 1], [0, 4, -4], [1, -4, 5]]), np.array([1, -1, 1])
    result = call(hard_dual, K=K, y=y)
    result.equals([1, 0.25, 0], "Print what you pass to solve_qp, and check each sign.", atol=1e-3)
    result.keeps_inputs()

