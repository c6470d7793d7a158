from otter.test_files import test_case

OK_FORMAT = False

name = "network_loss"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case_and_a_confident_error(network_loss, np):
    from mlcourse.checks import call

    layers = [(np.array([[2.0], [-1]]), np.array([0.0])), (np.array([[4.0]]), np.array([1.0]))]
    result = call(network_loss, layers=layers, s=np.zeros(2), t=np.array([1, 0]), lam=0.1)
    result.diagnose(2.4362943611, 1.7431471806, "Both examples were added up. J takes their mean.")
    result.diagnose(1.7931471806, 1.7431471806, "The excess comes from a bias.")
    result.equals(1.7431471806, "Compute the two terms separately and compare with the paper case.")
    result = call(network_loss, layers=layers, s=np.array([1000.0]), t=np.array([0]), lam=0.0)
    result.equals(1000, "Compute the loss from the score, without forming the probability.")

