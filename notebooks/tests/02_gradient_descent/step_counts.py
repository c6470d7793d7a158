from otter.test_files import test_case

OK_FORMAT = False

name = "step_counts"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 4.")
def test_paper_case(step_counts, np):
    from mlcourse.checks import call

    result = call(step_counts, errors=np.array([2, 0.5]), L=4.0, R0=4.0, epsilon=0.7)
    result.diagnose((22, 2), (23, 2), "Evaluate the bound at your k. Is it small enough yet?")
    result.diagnose((23, 1), (23, 2), "How many steps had been taken at errors[0]?")
    result.equals((23, 2), "The bound must be at most epsilon at promised, and not a step sooner.")

