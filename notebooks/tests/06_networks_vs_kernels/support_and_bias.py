from otter.test_files import test_case

OK_FORMAT = False

name = "support_and_bias"
points = None

@test_case(points=2, hidden=False, 
    success_message="Points that remain in hidden tests: 4 of 6.")
def test_paper_cases_with_a_distant_third_point(support_and_bias, np):
    from mlcourse.checks import call

    K, y = np.array([[1.0, 3, 9], [3, 9, 27], [9, 27, 81]]), np.array([-1, 1, 1])
    support, b = call(support_and_bias, alpha=np.array([0.5, 0.5, 1e-12]), K=K, y=y, C=2.0).parts(2)
    found = sorted(support.indices(None))
    support.require(found == [0, 1], "the indices 0 and 1", "A multiplier of 1e-12 counts as 0.")
    b.diagnose(2, -2, "Only the sign differs. In this course the score is g + b.")
    b.equals(-2, "Put a free point exactly on its margin.", atol=1e-6)
    _, b = call(support_and_bias, alpha=np.array([0.25, 0.25, 0]), K=K, y=y, C=0.25).parts(2)
    inside = -1.500001 <= b.number() <= -0.499999
    b.require(inside, "a number from -1.5 to -0.5", "No point is free: use the inequalities.")

