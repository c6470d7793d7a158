from otter.test_files import test_case

OK_FORMAT = False

name = "threshold"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(ship_threshold):
    from mlcourse.checks import call

    result = call(ship_threshold, c_fp=3.0, c_fn=2.0)
    result.diagnose(0.4, 0.6, "Dearer false positives should make you slower to ship, not quicker.")
    result.equals(0.6, "At the threshold, both answers should have the same expected cost.")

