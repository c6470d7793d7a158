from otter.test_files import test_case

OK_FORMAT = False

name = "svm_dual"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 4.")
def test_paper_case(svm_dual, np):
    from mlcourse.checks import call

    result = call(svm_dual, K=np.array([[1.0, 3], [3, 9]]), y=np.array([-1, 1]), C=2.5)
    P, q, A, r, lower, upper = result.parts(6)
    scale = -q.array(2)[0]  # A positive multiple of the objective has the same minimiser.
    q.require(scale > 0, "a term that rewards large alphas", "The solver minimises.")
    q.equals([-scale, -scale], "Compare with the linear term of the paper case.")
    expected = scale * np.array([[1, -3], [-3, 9]])
    P.equals(expected, "Compare with the paper case. The solver supplies the 1/2.", atol=1e-5)
    a, b = A.array(1, 2)[0]
    A.require(a == -b != 0, "a row that makes the two alphas equal", "Write out the equality.")
    r.equals([0], "Write out the equality.")
    lower.equals([0, 0], "Each alpha has its own lower bound.")
    upper.equals([2.5, 2.5], "Each alpha has its own upper bound.")

