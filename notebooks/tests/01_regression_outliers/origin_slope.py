from otter.test_files import test_case

OK_FORMAT = False

name = "origin_slope"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(slope_through_origin, np):
    from mlcourse.checks import call

    result = call(slope_through_origin, x=np.array([1.0, 3]), y=np.array([2.0, 4]))
    result.diagnose(1, 1.4, "A line of this slope fits best only if it may miss the origin.")
    result.equals(
        1.4, "Compute the squared error at your slope and at 1.4, then recheck Question 8."
    )

