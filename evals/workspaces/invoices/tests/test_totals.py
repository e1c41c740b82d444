from billing.totals import shipping


def test_free_shipping_starts_at_the_threshold():
    assert shipping(5000) == 0
