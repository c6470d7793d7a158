from otter.test_files import test_case

OK_FORMAT = False

name = "parity_network"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 4.")
def test_parity_of_three_inputs(parity_network, np):
    from itertools import product

    from mlcourse.checks import call

    result = call(parity_network, d=3)
    W, b, v, c = result.parts(4)
    inner = np.array(list(product([-1, 1], repeat=3))) @ W.array(3, 3) + b.array(3)
    result.require(np.all(inner != 0), "no hidden score of 0", "Move the thresholds off the data.")
    outputs = np.sign(np.sign(inner) @ v.array(3) + c.number())
    result.require(
        all(outputs == [-1, 1, 1, -1, 1, -1, -1, 1]),
        "the parity of all eight inputs, with no output score of 0",
        "Tabulate the hidden outputs for inputs with 0, 1, 2 and 3 true entries.",
    )

