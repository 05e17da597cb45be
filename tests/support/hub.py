"""A stand-in for the Hugging Face Hub, with the routes that huggingface_hub calls."""

import base64
import hashlib
import json
import re
from dataclasses import dataclass, field

import yaml

TOKEN = "hf_invented"


def _digest(content):
    return hashlib.sha1(content).hexdigest()


@dataclass
class Repository:
    private: bool = False
    commits: dict = field(default_factory=dict)

    def commit(self, files):
        oid = _digest(repr((len(self.commits), files)).encode())
        self.commits[oid] = files
        return oid


@dataclass
class Hub:
    """Every file is taken inline: the real Hub sends large ones through its own storage."""

    repositories: dict = field(default_factory=dict)
    requests: int = 0

    def __call__(self, request):
        self.requests += 1
        address = f"http://{request.headers['Host']}"
        trusted = request.headers.get("Authorization") == f"Bearer {TOKEN}"
        if request.method in ("POST", "DELETE") and not trusted:
            return 401, {"error": "Invalid credentials"}
        if request.path == "/api/validate-yaml":
            card = yaml.safe_load(json.loads(request.body)["content"].split("---\n")[1])
            if card.get("license", "mit") != "mit":
                return 400, {"errors": [{"message": '"license" must be one of [mit]'}]}
            return 200, {}
        if request.path == "/api/repos/delete":
            asked = json.loads(request.body)
            del self.repositories[f"{asked['organization']}/{asked['name']}"]
            return 200, {}
        if request.path == "/api/repos/create":
            asked = json.loads(request.body)
            name = f"{asked['organization']}/{asked['name']}"
            status = 409 if name in self.repositories else 200
            self.repositories.setdefault(name, Repository(asked.get("visibility") == "private"))
            return status, {"url": f"{address}/{name}"}

        route = re.fullmatch(
            r"(?:/api/models)?/([^/]+/[^/]+)(?:/(\w+)/([^/]+)/?(.*))?", request.path
        )
        name, action, revision, file = route.groups() if route else [None] * 4
        repository = self.repositories.get(name)
        if not repository or (repository.private and not trusted):
            return 404, {}, {"X-Error-Code": "RepoNotFound"}
        if action == "preupload":
            files = json.loads(request.body)["files"]
            mode = {"uploadMode": "regular", "shouldIgnore": False}
            return 200, {"files": [{"path": file["path"], **mode} for file in files]}
        if action == "commit":
            sent = [line["value"] for line in map(json.loads, request.body.splitlines())][1:]
            oid = repository.commit(
                {file["path"]: base64.b64decode(file["content"]) for file in sent}
            )
            return 200, {"commitUrl": f"{address}/{name}/commit/{oid}", "commitOid": oid}
        return self._read(name, action, revision, file)

    def _read(self, name, action, revision, file):
        repository = self.repositories[name]
        oid = next(reversed(repository.commits), None) if revision in (None, "main") else revision
        if oid and oid not in repository.commits:
            return 404, {}, {"X-Error-Code": "RevisionNotFound"}
        files = repository.commits.get(oid, {})
        if action == "tree":
            return 200, [
                {"type": "file", "path": path, "size": len(content), "oid": _digest(content)}
                for path, content in files.items()
            ]
        if action == "resolve":
            return 200, files[file], {"X-Repo-Commit": oid, "ETag": _digest(files[file])}
        siblings = [{"rfilename": path} for path in files]
        return 200, {"id": name, "sha": oid, "private": repository.private, "siblings": siblings}
