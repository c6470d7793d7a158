from otter.test_files import test_case

OK_FORMAT = False

name = "bent_loss"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_exact_outputs_are_free_and_errors_are_not(bent_loss, np):
    from mlcourse.checks import call

    result = call(bent_loss, u=np.array([0.0, -3, 9, -2]), y=np.array([0.0, -3, 0, 1]))
    losses = result.array(4)
    result.require(np.allclose(losses[:2], 0), "0 where u equals y", "Measure u against y.")
    costly = losses[2] > 0 and losses[3] >= 0
    result.require(costly, "a positive loss at u=9, and no negative one", "Errors must not pay.")

