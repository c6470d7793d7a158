from otter.test_files import test_case

OK_FORMAT = False

name = "gate_objective"
points = None

@test_case(points=1, hidden=False)
def test_paper_case(gate_objective, np):
    from mlcourse.checks import call

    w, X = np.array([np.log(3), 0]), np.array([[1.0, 2], [0, -1]])
    result = call(gate_objective, w=w, X=X, loss_f=np.array([5.0, 0]), loss_g=np.array([1.0, 6]))
    value, gradient = result.parts(2)
    value.diagnose(7, 3.5, "This is a sum over the examples, and J is a mean.")
    value.diagnose(2.5, 3.5, "Did you round p to 0 or 1, or give it to the wrong branch?")
    value.equals(3.5, "Work out p for each example first.")
    gradient.array(2)

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 4 of 6.")
def test_gradient_is_the_slope_of_your_objective(gate_objective, np):
    from mlcourse.checks import call

    w, X = np.array([0.4, -0.7]), np.array([[1.0, 2], [1, -1], [1, 0.5]])
    data = {"X": X, "loss_f": np.array([5.0, 0, 2]), "loss_g": np.array([1.0, 6, 3])}
    gradient = call(gate_objective, w=w, **data).parts(2)[1]
    slopes = []
    for h in 1e-5 * np.eye(2):
        up, down = (call(gate_objective, w=v, **data).parts(2)[0].number() for v in (w + h, w - h))
        slopes.append((up - down) / 2e-5)
    gradient.require(any(slopes), "a J that changes with w", "Your J ignores small changes in w.")
    gradient.equals(slopes, "Expected is the slope of your own J. Revisit Question 14.", rtol=1e-6)

