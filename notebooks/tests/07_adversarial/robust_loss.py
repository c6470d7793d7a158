from otter.test_files import test_case

OK_FORMAT = False

name = "robust_loss"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 4 of 5.")
def test_small_cases(robust_loss, np):
    from mlcourse.checks import call

    theta, X, y = np.array([2.0, -1]), np.array([[1.0, 1], [-1, 1]]), np.array([1, -1])
    paper = call(robust_loss, theta=theta, b=0.5, X=X[:1], y=y[:1], eps=0.2, p=np.inf)
    paper.diagnose(0.2014132780, 0.3411538747, "That is the loss before the attack.")
    paper.equals(
        0.3411538747, "The paper case has a worst margin of 0.9. What is yours?", atol=1e-6
    )
    pair = call(robust_loss, theta=theta, b=0.5, X=X, y=y, eps=0.2, p=2)
    pair.equals(0.2100584829, "Two examples, in the ball: check p, and take the mean.", atol=1e-6)

