from otter.test_files import test_case

OK_FORMAT = False

name = "newton"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 4.")
def test_paper_case(newton_step, np):
    from mlcourse.checks import call

    def paper_gradient(w, X, y):
        return np.array([0.125, -0.125])

    w, X, y = np.array([0, np.log(3)]), np.array([[1.0, 0], [1, 1]]), np.array([-1, 1])
    result = call(newton_step, gradient=paper_gradient, w=w, X=X, y=y)
    diagonal, v = result.parts(2)
    diagonal.diagnose([1 / 4, 3 / 16], [1 / 8, 3 / 32], "This is n times too large: E is a mean.")
    diagonal.equals([1 / 8, 3 / 32], "Compare each factor with Question 14(b).")
    v.diagnose([2, -10 / 3], [-2, 10 / 3], "Only the sign differs. The step should go downhill.")
    v.equals(
        [-2, 10 / 3], "Print your H and compare it with the paper case. Return v alone, not w + v."
    )
    result.keeps_inputs()

