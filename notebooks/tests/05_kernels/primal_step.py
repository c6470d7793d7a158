from otter.test_files import test_case

OK_FORMAT = False

name = "primal_step"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(primal_step, np):
    from mlcourse.checks import call

    w, X, t = np.array([np.log(3), 0]), np.array([[1.0, 0], [1, 1]]), np.array([1, 0])
    result, expected = call(primal_step, w=w, X=X, t=t, eta=2.0), [np.log(3) - 1, -1.5]
    result.diagnose([np.log(3) + 1, 1.5], expected, "This step goes uphill.")
    result.diagnose([np.log(3) - 0.5, -0.75], expected, "Half the step. Is L a sum or a mean?")
    result.equals(expected, "Work the paper case by hand and compare each stage.")
    result.keeps_inputs()

