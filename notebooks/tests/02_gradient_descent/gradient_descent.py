from otter.test_files import test_case

OK_FORMAT = False

name = "gradient_descent"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 4.")
def test_paper_case(gradient_descent, quadratic, np):
    from mlcourse.checks import call

    _, grad = quadratic([[4]], [0], 1)
    result = call(gradient_descent, grad=grad, x0=np.array([2.0]), L=4.0, k=2)
    expected = [[2], [1], [0.5]]
    result.diagnose([[1], [0.5]], expected, "The path begins with the starting point.")
    result.diagnose([[2], [0], [0]], expected, "Your steps are twice as long as this lesson's.")
    result.keeps_inputs()
    result.equals(expected, "Here f(x) = 2x^2 + 1. Work out the first step by hand.")

