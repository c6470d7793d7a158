from otter.test_files import test_case

OK_FORMAT = False

name = "box_share"
points = None

@test_case(points=1, hidden=False)
def test_paper_case(box_share, np):
    from mlcourse.checks import call

    def first_coordinate(points):
        return np.asarray(points)[:, 0]

    X, y = np.array([[2, 0], [0.25, 1], [0.5, 3], [-1, 0]]), np.array([1, 1, 1, -1])
    result = call(box_share, score=first_coordinate, X=X, y=y, eps=0.5, steps=3)
    result.diagnose(0.75, 0.5, "One box too many. What is the lowest score in the third box?")
    result.equals(0.5, "Print the lowest margin in each of the four boxes.")

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 4 of 6.")
def test_a_stripe_between_centre_and_corners(box_share, np):
    from mlcourse.checks import call

    def negative_near_height_half(points):
        return np.abs(np.asarray(points)[:, 1] - 0.5) - 0.1

    X, y = np.array([[0.0, 0], [0, 5], [3, -4]]), np.array([1, 1, 1])
    result = call(box_share, score=negative_near_height_half, X=X, y=y, eps=1.0, steps=5)
    result.equals(2 / 3, "A thin stripe crosses the first box. Do you visit all 25 grid points?")

