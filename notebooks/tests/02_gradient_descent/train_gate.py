from otter.test_files import test_case

OK_FORMAT = False

name = "train_gate"
points = None

@test_case(points=2, hidden=False, 
    success_message="Points that remain in hidden tests: 4 of 6.")
def test_paper_case(train_gate, np):
    from mlcourse.checks import call

    def stand_in(w, X, loss_f, loss_g):
        return 7 + w[0], np.array([1.0, -2])

    X, a, b = np.array([[1.0, 2], [1, -1]]), np.array([1.0, 6]), np.array([3.0, 2])
    result = call(train_gate, objective=stand_in, X=X, loss_f=a, loss_g=b, eta=0.5, k=1)
    ws, soft, hard = result.parts(3)
    ws.equals([[0, 0], [-0.5, 1]], "These are the weights: zero, then one step downhill.")
    soft.equals([7, 6.5], "These are the values that the given objective reports at each w.")
    hard.diagnose([2.5, 1.5], [3.5, 1.5], "Which branch does a score of exactly 0 take?")
    hard.equals([3.5, 1.5], "These are the hard program's mean losses. Find each row's branch.")

