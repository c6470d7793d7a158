from otter.test_files import test_case

OK_FORMAT = False

name = "momentum_descent"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(momentum_descent, np):
    from mlcourse.checks import call

    def gradient(theta):
        return np.array(theta)

    start = np.array([8.0])
    result = call(momentum_descent, gradient=gradient, theta=start, eta=0.5, beta=0.25, steps=3)
    result.diagnose([1], [-0.25], "That is a step too few, or a velocity that is forgotten.")
    result.equals([-0.25], "Print v and theta after each step, and compare with the paper case.")
    result.keeps_inputs()

