from tests.journeys.random_user import RandomUser


def test_a_random_user_meets_no_error(user, tmp_path):
    stranger = RandomUser(tmp_path, seed=1)
    try:
        stranger.work(250)
    finally:
        stranger.leave()
    assert not stranger.faults, "\n".join(stranger.faults.values())
