from otter.test_files import test_case

OK_FORMAT = False

name = "robust_subgradient"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 4 of 5.")
def test_paper_case(robust_subgradient, np):
    from mlcourse.checks import call

    theta, X, y = np.array([2.0, -1]), np.array([[1.0, 1]]), np.array([1])
    g_theta, g_b = call(robust_subgradient, theta=theta, b=-0.4, X=X, y=y, eps=0.2).parts(2)
    g_theta.diagnose(
        [-0.5, -0.5], [-0.4, -0.6], "Theta occurs twice in the loss. Did you differentiate both?"
    )
    g_theta.equals([-0.4, -0.6], "Compare with central differences of robust_loss.")
    g_b.equals(-0.5, "Compare with a central difference of robust_loss in b.")

