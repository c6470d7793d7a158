from otter.test_files import test_case

OK_FORMAT = False

name = "worst_perturbation"
points = None

@test_case(points=1, hidden=False)
def test_paper_case_in_the_box(worst_perturbation, np):
    from mlcourse.checks import call

    theta, X, y = np.array([2.0, -1]), np.array([[1.0, 1]]), np.array([1])
    result = call(worst_perturbation, theta=theta, b=0.5, X=X, y=y, eps=0.2, p=np.inf)
    delta = result.array(1, 2)[0]
    result.require(
        np.abs(delta).max() <= 0.2 + 1e-9,
        "no entry larger than 0.2 in size",
        "Return the perturbation alone, and keep it within the budget.",
    )
    result.require(
        abs(1.5 + theta @ delta - 0.9) < 1e-7,
        "a perturbation that takes the margin from 1.5 to 0.9",
        "Compute the margin at your corner and at the other three.",
    )

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 4 of 6.")
def test_negative_example_in_the_ball(worst_perturbation, np):
    from mlcourse.checks import call

    theta, X, y = np.array([2.0, -1]), np.array([[-1.0, 1]]), np.array([-1])
    result = call(worst_perturbation, theta=theta, b=0.5, X=X, y=y, eps=0.2, p=2)
    delta = result.array(1, 2)[0]
    result.require(
        delta @ delta <= 0.04 + 1e-9,
        "a Euclidean length of at most 0.2",
        "With p = 2 the corners of the box are out of reach.",
    )
    result.require(
        abs(2.5 - theta @ delta - 2.0527864) < 1e-6,
        "a perturbation that takes the margin from 2.5 to 2.0527864",
        "Draw the ball and the boundary. On which side of the boundary does this example belong?",
    )

