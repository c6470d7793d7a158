from otter.test_files import test_case

OK_FORMAT = False

name = "weighted_bias"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_cases(weighted_bias, np):
    from mlcourse.checks import call

    alpha, K, y = np.full(2, 0.25), np.array([[1.0, 3], [3, 9]]), np.array([-1, 1])
    result = call(weighted_bias, alpha=alpha, K=K, y=y, C=0.5, phi=np.array([0.5, 4]))
    result.equals(-0.5, "Which example is free? Compare each multiplier with its own bound.")
    result = call(weighted_bias, alpha=alpha, K=K, y=y, C=0.5, phi=np.array([0.5, 0.5]))
    result.require(
        abs(result.number() + 1) <= 0.5 + 1e-7,
        "a bias between -1.5 and -0.5",
        "Nothing is free here. Write down the inequality that each example puts on b.",
    )

