"""The fields of a table of posts or claims, and their columns' usual names."""

from rumorcore.ingest.tables.collectors import COLLECTORS
from rumorcore.ingest.tables.kinds import TableKind, bare_name, bare_names

# A post's id or link. In a table of comments, these name the post that is commented on.
_POST_IDS = "post_id post_uri tweet_id status_id submission_id video_id aweme_id media_id"
_POST_LINKS = "post_url post_link tweet_url tweet_link video_url video_link submission_url"
_COMMENT_IDS = "comment_id cid reply_id comment_uri reply_uri"
_COMMENT_TEXTS = "comment_text comment_body comment_content comment_message reply_text"
_COMMENT_PARENTS = "parent_comment_id reply_to_comment_id comment_parent_id"

# For each field, best first. Case, spaces and punctuation do not count.
USUAL_NAMES = {
    "id": f"uri id {_COMMENT_IDS} {_POST_IDS} message_id claim_id id_str no",
    "parent": "parent parent_id to_post_uri to_tweetid referenced_tweets.replied_to.id reply_to "
    "in_reply_to_status_id_str in_reply_to_status_id in_reply_to_id in_reply_to_tweet_id "
    "reply_to_id reply_to_status_id reply_to_tweet_id reply_to_message_id reply_to_msg_id "
    "reference.message_id in_reply_to replying_to replies_to "
    f"{_COMMENT_PARENTS} parent_post parent_post_id parent_tweet_id parent_uri reply_parent",
    "text": f"{_COMMENT_TEXTS} full_text text body content comment message post tweet post_text "
    "tweet_text selftext reply text_original text_display raw_content post_body post_content "
    "message_text caption",
    "title": "title post_title submission_title video_title",
    "user": "comment_author reply_author user_id user_did author_id author_did author_channel_id "
    "user author account poster posted_by commenter sender user_id_str from_user_id sender_id "
    "from_id owner.id",
    "handle": "handle user_handle user_screen_name author_username author_handle screen_name "
    "user_username username from_user_name owner.username",
    "name": "user_display_name author_name display_name author_display_name author_fullname "
    "author_full author user account from.name sender_name",
    "time": "comment_created_utc comment_created_at comment_published_at comment_time comment_date "
    "unix_timestamp time timestamp_utc created_utc created_at timestamp datetime date_time date "
    "created posted posted_at published published_at create_time created_time local_time "
    "comment_timestamp post_created publish_date published_date date_posted creation_time "
    "date_created updated_at",
    "date": "date",
    "zone": "timezone",
    "url": f"comment_url url permalink link {_POST_LINKS} status_url source_url",
    "thread": "thread thread_id conversation_id_str conversation_id conversation to_root_post_uri "
    "link_id cascade cascade_id root_id root_uri reply_root",
    "source_text": "source_text",
    "source_title": "",
    "source_url": "",
    "branch": "",
    "type": "type",
    "source_user": "post_author submission_author",
    "source_time": "post_created_utc post_created_at post_date post_time",
    "label": "label verdict veracity class rating",
    "event": "event story topic",
    "platform": "platform",
    "description": "user_description author_description bio author_bio",
    "followers": "followers user_followers followers_count author.public_metrics.followers_count "
    "user_followers_count author_followers author_followers_count",
    "following": "following user_friends friends_count following_count user_friends_count "
    "author.public_metrics.following_count author_following",
    "posts": "user_tweets statuses_count author.public_metrics.tweet_count user_statuses_count",
    "verified": "verified user_verified author_verified",
    "created": "user_timestamp_utc user_created_at author_created_at account_created user_created",
    "replies": "reply_count public_metrics.reply_count replies_count",
    "thread_replies": "num_comments",
    "reposts": "retweet_count public_metrics.retweet_count repost_count retweets reposts shares "
    "share_count retweets_count reblogs_count",
    "is_reply": "is_reply in_reply_to_screen_name",
    "is_retweet": "is_retweet",
    "is_advert": "is_ad promoted is_sponsored",
    "retweeted": "retweeted_id referenced_tweets.retweeted.id retweet_status_id repost_id",
    "reposter": "repost_by_user_did",
    "repost_time": "repost_timestamp_utc",
    "retweeted_user": "retweeted_user_id",
    "retweeted_text": "retweet_text",
    "quoted": "quoted_uri quoted_id referenced_tweets.quoted.id",
    "quoted_text": "quoted_text quote_body",
    "community_note": "community_note",
    "card_link": "card_link",
    "card_title": "card_title",
    "card_description": "card_description",
    "links": "links",
    "media": "media_urls attachments.media_keys",
    "alt_texts": "media_alt_texts alt_text",
    "claim": "claim claim_text statement",
    "evidence": "evidence evidence_text passage snippet",
    "speaker": "speaker claimant claim_source",
    "publisher": "publisher evidence_source source domain site",
}
ROW_KINDS = {
    "posts": "Separate posts",
    "thread": "One thread: replies to the earliest",
    "comments": "Comments on a post that has no row",
}
"""What the rows that answer no other row can be."""
_LABELS = {
    "text": "Text",
    "id": "Id",
    "parent": "Replies to",
    "thread": "Thread",
    "user": "Author",
    "time": "Time",
    "url": "Link",
    "title": "Title",
    "source_text": "Source's text",
    "label": "Label",
    "event": "Event",
    "claim": "Claim",
    "evidence": "Evidence",
    "speaker": "Speaker",
    "publisher": "Publisher",
    "rows": "Rows that answer no other row are",
}
CLAIM_FIELDS = ("evidence", "speaker", "publisher")
"""These mean nothing in a table of posts."""
POSTS = TableKind("post", USUAL_NAMES, _LABELS, COLLECTORS, {"rows": ROW_KINDS})

_OF_A_POST = bare_names(f"{_POST_IDS} {_POST_LINKS}")
_OF_A_COMMENT = bare_names(f"{_COMMENT_IDS} {_COMMENT_TEXTS} {_COMMENT_PARENTS} comment comments")


def names_a_post(name: str) -> bool:
    return bare_name(name) in _OF_A_POST


def names_a_comment(name: str) -> bool:
    return bare_name(name) in _OF_A_COMMENT
