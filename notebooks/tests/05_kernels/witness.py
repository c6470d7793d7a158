from otter.test_files import test_case

OK_FORMAT = False

name = "witness"
points = None

@test_case(points=1, hidden=False)
def test_paper_case(witness, np):
    from mlcourse.checks import call

    c, value = call(witness, K=np.array([[1.0, 2], [2, 1]])).parts(2)
    value.diagnose(3, -1, "That is the largest value on the unit circle.")
    value.equals(-1, "Work the paper case by hand and compare.")
    holds = np.isclose(np.prod(c.array(2)), -0.5) and np.isclose(c.array(2).sum(), 0)
    c.require(holds, "[0.7071, -0.7071] or its negative", "Check its length and direction.")

@test_case(points=0, hidden=False, 
    success_message="Points that remain in hidden tests: 4 of 5.")
def test_a_table_that_is_innocent(witness, np):
    from mlcourse.checks import call

    c, value = call(witness, K=np.array([[5.0, 0, 0], [0, 7, 0], [0, 0, 2]])).parts(2)
    value.equals(2, "Return the minimum even when it is positive.")
    holds = np.allclose(np.abs(c.array(3)), [0, 0, 1])
    c.require(holds, "[0, 0, 1] or its negative", "Are the vectors in rows or in columns?")

