from solo.history.tally import Tally


def test_the_cost_sets_apart_the_support_that_half_its_points_leaves_out():
    cost = Tally("Red", 6, 17, 10, False, False, off_table=3, gone=["Tank 1"]).cost
    assert "7 of its 17 points (a total that counts 3 for support): Tank 1 lost." in cost
