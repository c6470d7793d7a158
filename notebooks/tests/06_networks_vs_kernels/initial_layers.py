from otter.test_files import test_case

OK_FORMAT = False

name = "initial_layers"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_random_weights_and_zero_biases(initial_layers, np):
    from mlcourse.checks import call

    result = call(initial_layers, sizes=(4, 9, 1), scale=6.0, rng=np.random.default_rng(0))
    for layer, (m, k) in zip(result.parts(2), [(4, 9), (9, 1)]):
        W, b = layer.parts(2)
        distinct = len(np.unique(W.array(m, k))) == m * k
        W.require(distinct, "a different number in every entry", "Draw each weight separately.")
        b.equals(np.zeros(k), "Biases start at 0.")

