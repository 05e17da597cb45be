"""A language model behind an OpenAI-compatible address, such as Ollama, llama.cpp or vLLM."""

import json
from collections.abc import Mapping
from typing import TypeVar

from pydantic import BaseModel, ConfigDict

from rumorcore.core.errors import InputError, NetworkError
from rumorcore.core.settings import Settings
from rumorcore.web import addresses, client, permissions

_PATH = "/chat/completions"


class Answer(BaseModel):
    """A flat object with every field required, which is the schema that all servers follow."""

    model_config = ConfigDict(extra="forbid")


A = TypeVar("A", bound=Answer)


class ChatModel:
    def __init__(self, settings: Settings) -> None:
        if not (settings.reader and settings.reader_model):
            raise InputError("A language model needs both --reader URL and --reader-model NAME.")
        permissions.check_allowed(settings, None)
        url = addresses.parse(settings.reader)
        path = url.path.rstrip("/").removesuffix(_PATH) or "/v1"
        self._address = str(url.copy_with(path=path + _PATH))
        self._settings = settings
        self.name, self.host = settings.reader_model, url.netloc.decode()

    def __str__(self) -> str:
        return f"{self.name} at {self.host}"

    def ask(self, instructions: str, material: Mapping[str, str], kind: type[A]) -> A:
        """`material` travels as JSON in a message of its own, apart from the instructions.

        Raises:
            NetworkError: For any failure. It never quotes the server, which may echo the key.
        """
        content = json.dumps(material, ensure_ascii=False)
        schema = {"name": kind.__name__, "strict": True, "schema": kind.model_json_schema()}
        key = self._settings.reader_key
        request = client.Request(
            None,
            self._address,
            configured=True,
            seconds=self._settings.reader_seconds,
            headers={"Authorization": f"Bearer {key.get_secret_value()}"} if key else {},
            body={
                "model": self.name,
                "temperature": 0,
                "messages": [
                    {"role": "system", "content": instructions},
                    {"role": "user", "content": content},
                ],
                "response_format": {"type": "json_schema", "json_schema": schema},
            },
        )
        reply = client.send(request, self._settings).json()
        try:
            choice = reply["choices"][0]
            # Ollama cuts a long prompt in silence. A whole one has more tokens than words.
            tokens = (reply.get("usage") or {}).get("prompt_tokens")
            if tokens and tokens < len(f"{instructions} {content}".split()):
                raise NetworkError(f"{self.host} read only a part of the text.")
            if choice.get("finish_reason") == "length":
                raise NetworkError(f"{self.host} cut its answer short.")
            text = choice["message"]["content"]
            return kind.model_validate_json(
                text.replace(key.get_secret_value(), "") if key else text
            )
        except (LookupError, TypeError, AttributeError, ValueError):
            raise NetworkError(
                f"{self.host} did not answer in the form that was asked for."
            ) from None
