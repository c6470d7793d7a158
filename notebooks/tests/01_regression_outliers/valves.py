from otter.test_files import test_case

OK_FORMAT = False

name = "valves"
points = None

@test_case(points=1, hidden=False)
def test_shapes_constant_and_labels(draw_valves, np):
    from mlcourse.checks import call, seeded

    for k in (0, 2):
        X, y = call(draw_valves, n=5, k=k, rng=seeded(102)).parts(2)
        X.require(np.all(X.array(5 + k, 3)[:, 0] == 1), "ones in column 0", "Put the 1 first.")
        labels = y.array(5 + k)
        y.require(np.all(np.abs(labels) == 1), "labels -1 or +1", "0 is not a label.")
        y.require(np.all(labels[5:] == 1), "+1 for each prototype", "Prototypes come last.")

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 6 of 8.")
def test_sound_valves_have_the_stated_spread(draw_valves, np):
    from mlcourse.checks import call, seeded

    X, y = call(draw_valves, n=2000, k=0, rng=seeded(103)).parts(2)
    sound = X.array(2000, 3)[y.array(2000) == 1, 1:]
    y.require(len(sound) > 800, "about 1000 labels of +1", "Toss a fair coin for each valve.")
    variances = sound.var(axis=0)
    X.require(
        np.all(np.abs(variances - 0.4) < 0.11),
        f"variances near 0.4 in class +1; yours are {variances.round(2)}",
        "Does your call of the generator take a variance or a standard deviation?",
    )

