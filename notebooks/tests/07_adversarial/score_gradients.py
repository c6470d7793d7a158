from otter.test_files import test_case

OK_FORMAT = False

name = "score_gradients"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(score_gradients, np):
    from mlcourse.checks import call

    K, a, X = np.array([[0.6065306597]]), np.array([3.0]), np.array([[1.0, 0]])
    result = call(score_gradients, K=K, a=a, X_train=np.zeros((1, 2)), X=X, gamma=0.5)
    expected = [[-1.8195919791, 0]]
    advice = "Only the sign differs. Does a bump rise or fall as you walk away from its centre?"
    result.diagnose([[1.8195919791, 0]], expected, advice)
    result.equals(expected, "Apply the chain rule to the single term.", atol=1e-6)

