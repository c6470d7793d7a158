from otter.test_files import test_case

OK_FORMAT = False

name = "label_noise"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(observed_error):
    from mlcourse.checks import call

    result = call(observed_error, R=0.2, eps=0.1)
    result.equals(0.26, "List everything that can happen to one valve, and what is recorded.")

