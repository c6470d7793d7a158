from otter.test_files import test_case

OK_FORMAT = False

name = "squared_dual"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 4.")
def test_paper_case(squared_dual, squared_certificate, np):
    from mlcourse.checks import call

    K, y = np.array([[1.0, 3], [3, 9]]), np.array([-1, 1])
    result = call(squared_dual, K=K, y=y, C=0.5)
    alpha, b = result.parts(2)
    alpha.equals([0.25, 0.25], "Print the matrix that you give the solver.", atol=1e-3)
    b.equals(-1, "What margin does a support vector have in this problem?", atol=1e-3)
    result.keeps_inputs()
    result = call(squared_certificate, alpha=np.full(2, 0.25), b=0.5, K=K, y=y, C=0.5)
    result.equals((0.25, 1.125), "By hand, w is 0.5. Both objectives differ from Exercise 16.")

