"""The part of GitHub's GraphQL and REST interfaces that iCode's use of gh reaches."""

import re

from tests.support.github_hub import VIEWER, Refused

PAGE = 100
# What gh looks for when it asks which features a server has.
_FEATURES = ["isInMergeQueue", "isMergeQueueEnabled", "mergeQueue", "event"]


def graphql(hubs, operation, query, variables):
    if "__type(" in query:
        asked = re.findall(r'(\w+): __type\(name: "\w+"\)\{(\w+)', query)
        return {alias: {kind: [{"name": name} for name in _FEATURES]} for alias, kind in asked}
    if operation not in _OPERATIONS:
        raise NotImplementedError(query)
    return _OPERATIONS[operation](hubs, variables | variables.get("input", {}))


def _named(hubs, given):
    name = f"{given['owner']}/{given.get('repo') or given['name']}"
    if name not in hubs:
        raise Refused(f"Could not resolve to a Repository with the name '{name}'.")
    return hubs[name]


def _by_id(hubs, node_id):
    name, _, number = node_id.partition("#")
    return hubs[name].pulls[int(number)]


def _page(items, cursor, size, show=lambda item: item):
    start = int(cursor or 0)
    end = start + min(size, PAGE)
    more = {"hasNextPage": end < len(items), "endCursor": str(end)}
    return {"nodes": [show(item) for item in items[start:end]], "pageInfo": more}


def _rollup(pull, cursor=None):
    checks = pull.hub.checks_of(pull)
    return {"nodes": [{"commit": {"statusCheckRollup": {"contexts": _page(checks, cursor, PAGE)} if checks else None}}]}


def _node(pull):
    hub, head = pull.hub, pull.head
    mergeable = pull.mergeable or "UNKNOWN"
    if pull.state == "open" and not pull.mergeable:
        mergeable = "CONFLICTING" if hub.conflicts(pull, head) else "MERGEABLE"
    verdicts = {review.author: review.state for review in pull.reviews if review.state not in ("COMMENTED", "PENDING")}
    asked = [{"__typename": "User", "login": name} for name in pull.reviewers] + [
        {"__typename": "Team", "name": name, "slug": name, "organization": {"login": hub.owner}} for name in pull.teams
    ]
    return {
        "id": f"{hub.name}#{pull.number}",
        "number": pull.number,
        "title": pull.title,
        "body": pull.body,
        "url": pull.url,
        "state": pull.state.upper(),
        "author": pull.author and {"id": f"user-{pull.author}", "login": pull.author},
        "headRefName": pull.branch,
        "headRefOid": head,
        "baseRefName": pull.base,
        "updatedAt": pull.updated_at(head),
        "isDraft": pull.draft,
        "headRepositoryOwner": {"login": pull.source.owner},
        "isCrossRepository": pull.source is not hub,
        "mergeable": mergeable,
        "mergeStateStatus": {"MERGEABLE": "CLEAN", "CONFLICTING": "DIRTY"}.get(mergeable, "UNKNOWN"),
        "isMergeQueueEnabled": hub.merge_queue,
        "isInMergeQueue": bool(pull.queued),
        "reviewDecision": next((one for one in ("CHANGES_REQUESTED", "APPROVED") if one in verdicts.values()), None),
        "reviewRequests": {"nodes": [{"requestedReviewer": one} for one in asked]},
        "commits": {"nodes": [{"commit": {"oid": head}}]},
        "statusCheckRollup": _rollup(pull),
    }


def _newest_first(hub, states, branch=None):
    pulls = [pull for pull in reversed(hub.pulls.values()) if not states or pull.state.upper() in states]
    return [pull for pull in pulls if branch in (None, pull.branch)]


def _search(hubs, given):
    terms = dict(re.findall(r"([\w-]+):([^\s)]+)", given["q"]))
    name = terms["repo"]
    pulls = _newest_first(hubs[name], ["OPEN"]) if name in hubs and hubs[name].name == name else []
    if "author" in terms:
        pulls = [pull for pull in pulls if pull.author == terms["author"].replace("@me", VIEWER)]
    if "review-requested" in terms:
        pulls = [pull for pull in pulls if VIEWER in pull.reviewers or pull.teams]
    return {"search": _page(pulls, given.get("endCursor"), given["limit"], _node) | {"issueCount": len(pulls)}}


def _list(hubs, given):
    pulls = _newest_first(_named(hubs, given), given.get("state"), given.get("headBranch"))
    page = _page(pulls, given.get("endCursor"), given["limit"], _node)
    return {"repository": {"pullRequests": page | {"totalCount": len(pulls)}}}


def _for_branch(hubs, given):
    hub = _named(hubs, given)
    nodes = [_node(pull) for pull in _newest_first(hub, given.get("states"), given["headRefName"])]
    return {"repository": {"pullRequests": {"nodes": nodes}, "defaultBranchRef": {"name": hub.default_branch}}}


def _by_number(hubs, given):
    if not (pull := _named(hubs, given).pulls.get(given["pr_number"])):
        raise Refused(f"Could not resolve to a PullRequest with the number of {given['pr_number']}.")
    return {"repository": {"pullRequest": _node(pull)}}


def _more_checks(hubs, given):
    return {"node": {"statusCheckRollup": _rollup(_by_id(hubs, given["id"]), given.get("endCursor"))}}


def _repository(hubs, given):
    hub = _named(hubs, given)
    names = {"id": hub.name, "name": hub.name.partition("/")[2], "owner": {"login": hub.owner}}
    return {"repository": names | {"defaultBranchRef": {"name": hub.default_branch}, "viewerPermission": "WRITE"}}


def _create(hubs, given):
    hub, base = hubs[given["repositoryId"]], given["baseRefName"]
    owner, _, branch = given["headRefName"].rpartition(":")
    source = hub.fork(owner) if owner else hub
    if not (source.has(branch) and hub.has(base)):
        raise Refused("Head sha can't be blank, Base sha can't be blank, Head ref must be a branch")
    hub.git("fetch", source.bare, f"refs/heads/{branch}")
    if not hub.git("rev-list", f"refs/heads/{base}..FETCH_HEAD"):
        raise Refused(f"No commits between {base} and {branch}")
    pull = hub.open_pull(branch, fork=owner, base=base, title=given["title"], body=given.get("body", ""))
    return {"createPullRequest": {"pullRequest": {"id": f"{hub.name}#{pull.number}", "url": pull.url}}}


def _to_merge(hubs, given):
    pull = _by_id(hubs, given["pullRequestId"])
    if given.get("expectedHeadOid") not in (None, pull.head):
        raise Refused("Head branch was modified. Review and try the merge again.")
    return pull, given.get("mergeMethod", "MERGE").lower()


def _merge(hubs, given):
    pull, method = _to_merge(hubs, given)
    pull.hub.merge(pull.number, method)
    return {"mergePullRequest": {"clientMutationId": ""}}


def _enqueue(hubs, given):
    pull, method = _to_merge(hubs, given)
    pull.queued = method
    return {"enablePullRequestAutoMerge": {"clientMutationId": ""}}


def _close(hubs, given):
    pull = _by_id(hubs, given["pullRequestId"])
    pull.hub.close(pull.number)
    return {"closePullRequest": {"pullRequest": {"id": given["pullRequestId"]}}}


_OPERATIONS = {
    "PullRequestSearch": _search,
    "PullRequestList": _list,
    "PullRequestForBranch": _for_branch,
    "PullRequestByNumber": _by_number,
    "PullRequestStatusChecks": _more_checks,
    "RepositoryInfo": _repository,
    "PullRequestCreate": _create,
    "PullRequestMerge": _merge,
    "PullRequestAutoMerge": _enqueue,
    "PullRequestClose": _close,
}


def rest(hubs, method, path, given):
    """An object, a whole list for the server to page, or the bytes of a download."""
    if path == "/user":
        return {"login": VIEWER}
    _, _, owner, name, *inside = path.split("/")
    hub = _found(hubs.get(f"{owner}/{name}"))
    match method, *inside:
        case ("GET",):
            return {"full_name": hub.name}
        case "GET", "issues", number:
            return _issue(hub, int(number))
        case "GET", "issues" | "pulls" as kind, number, "comments":
            comments = _found(hub.pulls.get(int(number))).comments
            return [comment for comment in comments if ("path" in comment) == (kind == "pulls")]
        case "GET", "pulls", number, "reviews":
            return [_review(review) for review in _found(hub.pulls.get(int(number))).reviews]
        case "POST", "pulls", number, "reviews":
            return _submit_review(_found(hub.pulls.get(int(number))), given)
        case "GET", "actions", "jobs", job, "logs":
            if (log := hub.logs.get(int(job))) is None:
                raise Refused("Gone", 410)
            return "".join(f"2026-01-01T00:00:00.0000000Z {line}\n" for line in log.split("\n")).encode()
    raise NotImplementedError(f"{method} {path}")


def _found(thing):
    if not thing:
        raise Refused("Not Found", 404)
    return thing


def _issue(hub, number):
    if pull := hub.pulls.get(number):
        return {"number": number, "title": pull.title, "body": pull.body or None, "pull_request": {"url": pull.url}}
    issue = _found(hub.issues.get(number))
    return {
        "number": number,
        "title": issue.title,
        "body": issue.body or None,
        "state": issue.state,
        "html_url": f"{hub.url}/issues/{number}",
        "labels": [{"name": name} for name in issue.labels],
    }


def _review(review):
    row = {"id": review.id, "state": review.state, "body": review.body, "commit_id": review.commit}
    row |= {"user": {"login": review.author}, "author_association": review.association}
    return row if review.state == "PENDING" else row | {"submitted_at": review.at}


def _submit_review(pull, given):
    state = {"APPROVE": "APPROVED", "REQUEST_CHANGES": "CHANGES_REQUESTED"}[given["event"]]
    if pull.author == VIEWER:
        raise Refused("Can not approve or request changes on your own pull request")
    if state != "APPROVED" and not given.get("body"):
        raise Refused("A review that requests changes needs a body")
    review = pull.hub.review(pull.number, state, given.get("body", ""), author=VIEWER, commit=given.get("commit_id"))
    return _review(review)
