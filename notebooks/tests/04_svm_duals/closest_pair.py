from otter.test_files import test_case

OK_FORMAT = False

name = "closest_pair"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(closest_pair, np):
    from mlcourse.checks import call

    w = np.array([3.0, 4])
    result = call(closest_pair, w=w)
    plus, minus = (part.array(2) for part in result.parts(2))
    result.require(
        w @ plus >= 1 - 1e-7 and w @ minus <= -1 + 1e-7,
        "a score of at least +1, then a score of at most -1",
        "Compute the score of each of your points.",
    )
    result.require(
        abs(np.linalg.norm(plus - minus) - 0.4) < 1e-7,
        "two points 0.4 apart",
        "When is each inequality in your answer to Question 1 an equality?",
    )

