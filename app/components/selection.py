"""The selected post, and what can be done with it."""

from typing import TYPE_CHECKING

import streamlit as st
from state.study import Study, open_cascade

from rumorcore.viz.markup import part

if TYPE_CHECKING:
    from rumorcore.viz.folding import Folded


def selected_post(study: Study, stances: dict[str, str], folded: "Folded") -> None:
    post = study.posts[study.post]
    st.caption("Selected post" if post.parent else "Source post")
    with st.container(key="selected-post"):
        st.html(part("post", post, study.names.get(post.user or ""), stances.get(post.id)))
    if study.account:
        _account(study, study.account)
    if post.parent:
        parent = study.posts[post.parent]
        st.caption("In reply to")
        st.text(parent.text[:200] + "…" * bool(parent.text[200:]) or "A post with no text here")
    with st.container(horizontal=True, gap="xsmall"):
        if post.parent:
            st.button("Go to parent", on_click=study.select_post, args=(post.parent,))
            branch = study.cascade.rooted_at
            whole = study.whole or study.cascade
            st.button("Take as the source", on_click=lambda: open_cascade(branch(post.id), whole))
        if post.user and not study.account:
            st.button("Select its account", on_click=study.select_account, args=(post.user,))
        if any(study.cascade.posts[at].id == post.id for at in folded.hidden):
            st.button("Open its folded replies", on_click=study.opened.append, args=(post.id,))


def _account(study: Study, user_id: str) -> None:
    profile = next((user for user in study.cascade.users if user.id == user_id), None)
    facts = [f"{len(study.selected_posts):,} post(s) here"]
    if profile:
        counts = {"followers": profile.followers, "following": profile.following}
        facts += [f"{count:,} {name}" for name, count in counts.items() if count is not None]
        facts += [f"joined {profile.created:%Y-%m}"] if profile.created else []
    st.caption("Selected account")
    bio = profile.description if profile else ""
    st.text(f"{study.names[user_id]}: {', '.join(facts)}\n{bio}".strip())
