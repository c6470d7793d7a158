from otter.test_files import test_case

OK_FORMAT = False

name = "gradient"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 4.")
def test_paper_case(logistic_gradient, np):
    from mlcourse.checks import call

    w, X, y = np.array([0, np.log(3)]), np.array([[1.0, 0], [1, 1]]), np.array([-1, 1])
    result, expected = call(logistic_gradient, w=w, X=X, y=y), [0.125, -0.125]
    result.diagnose([0.25, -0.25], expected, "This is n times too large. Is E a sum or a mean?")
    result.diagnose([-0.125, 0.125], expected, "Only the sign differs. A gradient points uphill.")
    result.equals(
        expected, "Print each example's margin and sigmoid, and compare with the paper case."
    )
    result.keeps_inputs()

