from otter.test_files import test_case

OK_FORMAT = False

name = "sgd"
points = None

@test_case(points=1, hidden=False)
def test_paper_case_step_by_step(sgd, np):
    from mlcourse.checks import call

    X, y = np.array([[2.0, 0], [1, 1]]), np.array([1, -1])
    for indices, expected, advice in [
        ([0], [6, 0], "Check the first step: t is 1, so the step size is 0.6."),
        ([0, 0], [4.2, 0], "At step 2 the margin is 12. What happens to w then?"),
        ([0, 0, 1], [2.36, -1], "Step 3 has step size 0.2 and a negative label."),
    ]:
        result = call(sgd, X=X, y=y, C=5.0, eta0=0.6, indices=np.array(indices))
        result.equals(expected, advice)
    result.keeps_inputs()

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 6 of 8.")
def test_lazy_paper_case(sgd, np):
    from mlcourse.checks import call

    X, y = np.array([[2.0, 0], [1, 1]]), np.array([1, -1])
    result = call(sgd, X=X, y=y, C=5.0, eta0=0.6, indices=np.array([0, 0, 1]), lazy=True)
    result.equals([3.8, -1], "The lazy variant leaves w alone at step 2, but t still advances.")

