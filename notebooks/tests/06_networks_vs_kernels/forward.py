from otter.test_files import test_case

OK_FORMAT = False

name = "forward"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(forward, np):
    from mlcourse.checks import call

    layers = [(np.array([[2.0], [-1]]), np.array([0.0])), (np.array([[4.0]]), np.array([1.0]))]
    H, s = call(forward, layers=layers, X=np.array([[1.0, 2]])).parts(2)
    H.equals(([[1, 2]], [[0.5]]), "H starts with X and ends with the last hidden layer.")
    s.diagnose([0.9525741268], [3], "That is a probability. The exercise asks for the score.")
    s.equals([3], "Work the paper case by hand and compare each step.")

