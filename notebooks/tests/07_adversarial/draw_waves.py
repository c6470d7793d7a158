from otter.test_files import test_case

OK_FORMAT = False

name = "draw_waves"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 4.")
def test_paper_case(draw_waves, np):
    from mlcourse.checks import call

    W, phases = call(draw_waves, d=2, D=1500, gamma=8.0, rng=np.random.default_rng(0)).parts(2)
    inside, angles = np.mean(np.abs(W.array(1500, 2)) < 8), phases.array(1500)
    W.require(
        0.93 < inside < 0.98,
        f"about 95 % of the entries between -8 and 8, where you have {100 * inside:.0f} %",
        "Which standard deviation belongs to the variance that the exercise asks for?",
    )
    phases.require(
        0 <= angles.min() < 0.1 and 6.18 < angles.max() < 6.2832,
        "phases that fill the interval from 0 to 6.283",
        "Print the smallest and the largest phase.",
    )

