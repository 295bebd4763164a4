def may_use(user, scope):
    if scope.startswith("team-"):
        return scope in {f"team-{team.pk}" for team in user.groups.all()}
    return None
