# The proof's lines hold at every step of the four real runs, and (3) is an equality.
for title, (f, grad, x_star, L) in problems.items():
    assert np.linalg.norm(grad(x_star)) < 1e-7, title
    lines = step_sides(f, grad, paths[title][:501], x_star, L) | runs[title]
    excess = {key: left - right for key, (left, right) in lines.items()}
    assert excess.pop("descent").min() > -1e-9, title
    assert np.abs(excess.pop("identity")).max() < 1e-9, title
    assert max(values.max() for values in excess.values()) < 1e-9, title
    assert all(needed <= promised for promised, needed in counts[title]), title

# One run keeps pace with the bound, and the other three leave it far behind.
final_share = {title: np.divide(*sides["theorem"])[-1] for title, sides in runs.items()}
assert final_share.pop("Many scales") > 0.02
assert max(final_share.values()) < 0.001

# The checker accepts the step 1/(2L), and rejects each line somewhere at 1.9/L.
assert all((broken == 0) == (step == 0.5) for (step, _), broken in broken_steps.items())
assert np.linalg.norm(valley_run(1.9, 25)[-1]) < 0.2
assert np.linalg.norm(valley_run(2.1, 25)[-1]) > 10

# Smoothness read coordinate by coordinate breaks the ceiling.
nine_sides = ceiling_sides(*quadratic(np.ones((9, 9)), np.zeros(9)), np.zeros(9), np.ones(9), 3)
assert nine_sides == (40.5, 27)

# The hardest parabola comes within a factor of 2e of the promise.
assert abs(3000 * worst[-1] - 1 / (2 * np.e)) < 1e-3

# The gate's step is short enough for line (2): the sigmoid's second derivative is at most 1/(6√3).
stakes = X_train.T * np.abs(train_f - train_g) @ X_train / len(X_train)
assert 1 / (2 * np.linalg.eigvalsh(stakes)[-1] / (6 * np.sqrt(3))) > 1.5
assert np.all(np.diff(soft_curve) < 0)
assert np.all(np.diff(np.linalg.norm(gate_path, axis=1)) > 0)
assert 0 < soft_curve[-1] - hard_curve[-1] < 0.04

# The learned `if` finds the border and beats both branches, and sampling one branch does as well.
assert np.mean(takes_f == test_law) > 0.97
assert test_loss < min(test_f.mean(), test_g.mean()) / 4
assert np.abs(np.array(sampled_curves)[:, -1] - soft_curve[300]).max() < 0.005

# The blend's low loss is not delivered by either kind of `if`.
as_blend, as_soft, as_hard = ramp_table["blend"]
assert as_blend < 0.01 and as_soft > 2 * ramp_table["lottery"][1]
assert abs(as_hard - ramp_table["lottery"][2]) < 0.005
