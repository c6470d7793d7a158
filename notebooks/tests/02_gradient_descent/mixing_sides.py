from otter.test_files import test_case

OK_FORMAT = False

name = "mixing_sides"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(mixing_sides, np):
    from mlcourse.checks import call

    def squared(U, Y):
        return np.sum(np.subtract(U, Y) ** 2, axis=1)

    A, B, Y = np.array([[4.0]]), np.array([[0.0]]), np.array([[3.0]])
    result = call(mixing_sides, loss=squared, p=np.array([0.25]), A=A, B=B, Y=Y)
    result.diagnose(([7], [4]), ([4], [7]), "The blend comes first, and the lottery second.")
    result.equals(([4], [7]), "p is the share of A. Work the paper case by hand.")

