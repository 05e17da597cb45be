"""Collectors whose records are flat, in a table or in JSON. To add one, add a row.

A signature has several columns, since one name never shows who wrote a file. Where `id` is among
a row's fields, the ids are the platform's own, and rows with the same id are copies.
"""

from rumorcore.ingest.tables import habits
from rumorcore.ingest.tables.kinds import Collector


def _columns(**columns: str) -> dict[str, str]:
    return columns


_X_LINK = "https://x.com/{handle}/status/{id}"
_MCL = _columns(
    id="id", user="post_owner.id", handle="post_owner.username", name="post_owner.name",
    time="creation_time", url="mcl_url", card_link="link_attachment.link",
    card_title="link_attachment.name", card_description="link_attachment.description",
    thread_replies="statistics.comment_count", reposts="statistics.share_count",
)  # fmt: skip

COLLECTORS = (
    Collector(
        "minet", "bluesky", "uri user_did user_handle to_post_uri to_root_post_uri",
        _columns(id="uri"), "posts",
    ),
    Collector(
        "minet", "twitter", "id timestamp_utc user_screen_name to_tweetid to_userid",
        _columns(id="id"), "posts",
    ),
    Collector(
        "twarc-csv", "twitter", "id conversation_id author_id referenced_tweets.replied_to.id",
        _columns(id="id"), "posts", _X_LINK, habits.escaped_line_breaks,
    ),
    Collector(
        "twitter-web-exporter", "twitter",
        "full_text screen_name in_reply_to retweeted_status quoted_status",
        _columns(id="id", name="name", retweeted="retweeted_status", quoted="quoted_status",
                 media="media media.0.type", alt_texts="media.0.ext_alt_text"),
        "posts", mend=habits.escaped_line_breaks,
    ),
    Collector(
        "the InVID-WeVerify plugin", "twitter", "id replying_to tweetLink isQuote collectionID",
        _columns(id="id", parent="", is_reply="replying_to", url="tweetLink", posts="total_posts",
                 replies="replies"),
        "posts", mend=habits.missing_for_empty,
    ),
    Collector(
        "4CAT", "bluesky", "id thread_id body author_id replied_to_post replied_to_user",
        _columns(id="id", parent="replied_to_post", user="author_id", handle="author",
                 time="created_at", quoted="quoted_post"),
        "posts",
    ),
    Collector(
        "4CAT", "threads", "id thread_id body author_is_verified link_thumbnail_url",
        _columns(id="id", user="", handle="author", links="link_url", replies="replies"), "posts",
    ),
    Collector(
        "4CAT", "twitter", "id thread_id body is_retweet is_reply",
        _columns(id="id", thread="thread_id", handle="author", links="urls", media="images videos",
                 quoted="quote_tweet_id"),
        "posts",
    ),
    Collector(
        "4CAT", "tiktok", "id thread_id body post_id post_body is_comment_on_comment",
        _columns(id="id", parent="thread_id", thread="post_id", user="", handle="author", url="",
                 source_text="post_body", source_url="post_url", replies="replies"),
        "comments",
    ),
    Collector(
        "4CAT", "tiktok", "id thread_id body tiktok_url",
        _columns(id="id", thread="", user="", handle="author", url="tiktok_url",
                 thread_replies="comments"),
        "posts",
    ),
    Collector(
        "4CAT", "instagram", "id thread_id body num_media",
        _columns(id="id", user="", handle="author", media="media_urls media_url"), "posts",
    ),
    Collector(
        "4CAT", "reddit", "thread_id body subject subreddit",
        _columns(id="id", title="subject", url="", links="url"), "posts",
    ),
    Collector(
        "4CAT", "telegram", "thread_id body chat author_is_bot", _columns(thread=""), "posts",
        mend=habits.chat_in_ids,
    ),
    Collector(
        "Telethon", "telegram", "peer_id message date",
        _columns(text="message", parent="reply_to.reply_to_msg_id", name="post_author",
                 user="from_id.user_id from_id.channel_id peer_id.channel_id", reposts="forwards",
                 source_user="", media=""),
        "posts",
    ),
    Collector(
        "Hydrator", "twitter", "id text retweet_id retweet_screen_name",
        _columns(id="id", retweeted="retweet_id", name="user_name", links="urls"), "posts",
    ),
    Collector(
        "twint", "twitter", "tweet conversation_id cashtags",
        _columns(id="id", parent="", name="name", links="urls"), "posts",
    ),
    Collector(
        "TikTok's comments", "tiktok", "cid aweme_id text",
        _columns(id="cid", parent="reply_to_reply_id", branch="reply_id", thread="aweme_id",
                 url="",
                 user="user.uid", handle="user.unique_id", name="user.nickname",
                 source_text="share_info.title", source_url="share_info.url"),
        "comments", mend=habits.zero_for_no_reply,
    ),
    Collector(
        "TikTok's videos", "tiktok", "id desc createTime",
        _columns(id="id", text="desc", title="", user="author.id authorId", url="",
                 handle="author.uniqueId author", name="author.nickname nickname",
                 description="author.signature", followers="authorStats.followerCount",
                 following="authorStats.followingCount", posts="authorStats.videoCount",
                 thread_replies="stats.commentCount", reposts="stats.shareCount"),
        "posts", "https://www.tiktok.com/@{handle}/video/{id}",
    ),
    Collector(
        "Instagram's comments", "instagram", "comment_id post_shortcode text",
        _columns(id="comment_id", parent="parent_comment_id", thread="post_shortcode post_id",
                 user="user.id", handle="user.unique_id", name="user.nickname", url="",
                 source_url="post_url"),
        "comments",
    ),
    Collector(
        "Zeeschuimer", "threads", "code taken_at user text_post_app_info",
        _columns(id="code", parent="", title="", url="", text="caption.text", user="user.pk",
                 handle="user.username", verified="user.is_verified", time="taken_at",
                 is_reply="text_post_app_info.reply_to_author.username",
                 replies="text_post_app_info.direct_reply_count",
                 reposts="text_post_app_info.repost_count",
                 card_link="text_post_app_info.link_preview_attachment.url",
                 card_title="text_post_app_info.link_preview_attachment.title"),
        "posts", "https://www.threads.com/@{handle}/post/{id}",
    ),
    Collector(
        "Instagram's posts", "instagram",
        "pk code user | pk code owner | code taken_at caption | id shortcode taken_at_timestamp",
        _columns(id="code shortcode pk", parent="", title="", url="",
                 text="caption.text edge_media_to_caption.edges.0.node.text caption text",
                 user="user.pk user.id owner.id", handle="user.username owner.username",
                 name="user.full_name owner.full_name", verified="user.is_verified",
                 time="taken_at taken_at_timestamp created_at", is_advert="product_type",
                 thread_replies="comment_count", alt_texts="accessibility_caption"),
        "posts", "https://www.instagram.com/p/{id}/",
    ),
    Collector(
        "snscrape", "twitter", "url date rawContent | url date renderedContent | url date outlinks",
        _columns(id="id", text="rawContent content renderedContent", name="user.displayname",
                 description="user.rawDescription user.description", retweeted="retweetedTweet.id",
                 retweeted_text="retweetedTweet.rawContent retweetedTweet.content",
                 retweeted_user="retweetedTweet.user.id", quoted="quotedTweet.id",
                 quoted_text="quotedTweet.rawContent quotedTweet.content",
                 links="outlinks links.0.url", media="media.0._type"),
        "posts",
    ),
    Collector(
        "Apify", "twitter", "id twitterUrl createdAt",
        _columns(id="id", text="fullText text", verified="author.isVerified",
                 posts="author.statusesCount", retweeted="retweet.id retweeted_tweet.id",
                 retweeted_text="retweet.text retweeted_tweet.text", quoted="quoteId",
                 quoted_text="quote.text quoted_tweet.text", links="entities.urls.0.expanded_url"),
        "posts",
    ),
    Collector(
        "Apify", "tiktok", "cid text videoWebUrl",
        _columns(id="cid", parent="repliesToId", thread="videoWebUrl", user="uid",
                 handle="uniqueId", time="createTimeISO createTime", replies="replyCommentTotal"),
        "comments",
    ),
    Collector(
        "Apify", "tiktok",
        "webVideoUrl createTimeISO | webVideoUrl authorMeta | webVideoUrl diggCount",
        _columns(id="id", url="webVideoUrl", user="authorMeta.id", handle="authorMeta.name",
                 name="authorMeta.nickName", followers="authorMeta.fans",
                 time="createTimeISO createTime", thread_replies="commentCount"),
        "posts",
    ),
    Collector(
        "Apify", "instagram", "shortCode ownerUsername caption",
        _columns(id="shortCode id", text="caption text", user="", handle="ownerUsername",
                 name="ownerFullName", thread_replies="commentsCount"),
        "posts",
    ),
    Collector(
        "Apify", "instagram", "id ownerUsername text",
        _columns(id="id", thread="postUrl postId", user="", handle="ownerUsername",
                 url="commentUrl"),
        "comments",
    ),
    Collector(
        "Apify", "facebook",
        "facebookUrl date threadingDepth | facebookUrl date postTitle",
        _columns(id="commentUrl commentId id", parent="replyToCommentId", thread="facebookUrl",
                 user="profileId", name="profileName", title="", source_text="postTitle"),
        "comments",
    ),
    Collector(
        "Apify", "youtube", "cid videoId comment",
        _columns(id="cid", parent="replyToCid", thread="videoId", user="", handle="author",
                 title="", source_text="title", source_url="pageUrl"),
        "comments",
    ),
    Collector(
        "Apify", "reddit", "id dataType parsedId",
        _columns(id="id", thread="postId", thread_replies="numberOfComments"), "posts",
    ),
    Collector(
        "YouTube Data Tools", "youtube", "authorName publishedAt isReply isReplyToName",
        _columns(id="id commentId", parent="isReplyToId isReplyTo", thread="videoId",
                 handle="authorName"),
        "comments",
    ),
    Collector(
        "YouTube Data Tools", "youtube", "videoId videoTitle publishedAtSQL",
        _columns(id="videoId", title="videoTitle", text="videoDescription", user="channelId",
                 name="channelTitle", thread_replies="commentCount"),
        "posts", "https://www.youtube.com/watch?v={id}",
    ),
    Collector("yt-dlp", "youtube", "id parent author_is_uploader", _columns(id="id"), "comments"),
    Collector(
        "youtube-comment-downloader", "youtube", "cid channel votes",
        _columns(id="cid", user="channel", handle="author", time="time_parsed time", text="text",
                 replies="replies"),
        "comments",
    ),
    Collector(
        "PRAW or Pushshift", "reddit", "id link_id parent_id body",
        _columns(id="id", text="body selftext"), "posts",
    ),
    Collector("PRAW or Pushshift", "reddit", "id link_id subreddit body", _columns(id="id")),
    Collector(
        "PRAW or Pushshift", "reddit",
        "id title selftext subreddit | id title selftext created_utc"
        " | id title subreddit num_comments",
        _columns(id="id"),
    ),
    Collector(
        "Twitter's API", "twitter",
        "in_reply_to_status_id retweet_count created_at | id_str in_reply_to_status_id_str"
        " | id_str conversation_id_str full_text in_reply_to_screen_name",
    ),
    Collector(
        "YouTube's Data API", "youtube",
        "authorDisplayName publishedAt textDisplay | authorDisplayName publishedAt textOriginal",
    ),
    Collector(
        "Meta Content Library", "facebook",
        "id creation_time post_owner.id surface.type surface.id", _MCL, "posts",
    ),
    Collector(
        "Meta Content Library", "", "id creation_time post_owner.id post_owner.type", _MCL, "posts",
    ),
    Collector(
        "CrowdTangle", "facebook", "Post_Created Facebook_Id URL Message Link_Text Description",
        _columns(text="Message", user="Facebook_Id", handle="User_Name",
                 name="Page_Name Group_Name", followers="Followers_at_Posting", url="URL",
                 card_link="Final_Link Link", card_title="Link_Text", alt_texts="Image_Text",
                 card_description="Description", thread_replies="Comments"),
        "posts", mend=habits.photo_links,
    ),
    Collector(
        "CrowdTangle", "instagram", "Post_Created Account User_Name URL Description Image_Text",
        _columns(text="Description", user="", handle="User_Name", name="Account", title="",
                 followers="Followers_at_Posting", url="URL", links="", alt_texts="Image_Text",
                 thread_replies="Comments"),
        "posts",
    ),
    Collector(
        "Facepager", "", "id parent_id level object_id object_type query_status query_type",
        _columns(id="id", parent="parent_id", type="object_type", platform="query_type",
                 text="message text snippet.topLevelComment.snippet.textOriginal "
                      "snippet.textOriginal snippet.title",
                 url="permalink_url", user="from.id"),
        "posts", mend=habits.nodes,
    ),
    Collector(
        "Telepathy", "telegram", "To Message_ID Reply_ID Display_name Message_text Timestamp",
        _columns(id="Reply_ID", thread="Message_ID", user="ID User_ID", name="Display_name",
                 source_user="To"),
        "comments", mend=habits.channel_in_ids,
    ),
    Collector(
        "NodeXL", "twitter",
        "Vertex_1 Vertex_2 Relationship Tweet Imported_ID In-Reply-To_Tweet_ID",
        _columns(id="Imported_ID", parent="In-Reply-To_Tweet_ID", text="Tweet", user="",
                 handle="Vertex_1", time="Tweet_Date_(UTC)", date="", label="",
                 url="Twitter_Page_for_Tweet", links="URLs_in_Tweet", retweeted="Retweet_ID",
                 retweeted_user=""),
        "posts",
    ),
    Collector(
        "Brandwatch", "",
        "Query_Id Url Page_Type Thread_Entry_Type Twitter_Reply_to Twitter_Retweet_of"
        " | Query_Id Url Page_Type Thread_Entry_Type X_Reply_to X_Repost_of",
        _columns(url="Url", id="", text="Full_Text Snippet Title", title="", thread="",
                 handle="Author",
                 parent="Twitter_Reply_to X_Reply_to", retweeted="Twitter_Retweet_of X_Repost_of",
                 user="Twitter_Author_ID X_Author_ID", time="Date", links="Expanded_URLs"),
        "posts", mend=habits.link_for_id,
    ),
    Collector(
        "Meltwater", "", "Date URL Hit_Sentence Opening_Text Source",
        _columns(id="Tweet_Id", text="Hit_Sentence Opening_Text", title="Headline Title",
                 user="Twitter_Id", handle="Twitter_Screen_Name Influencer Author_Name",
                 followers="Twitter_Followers", url="URL"),
        "posts", mend=habits.link_for_id,
    ),
    Collector(
        "DiscordChatExporter", "discord", "id type timestamp isPinned content author",
        _columns(id="id", parent="reference.messageId", user="author.id", handle="author.name",
                 name="author.nickname", media="attachments.0.url", card_link="embeds.0.url",
                 card_title="embeds.0.title", card_description="embeds.0.description"),
        "posts", mend=habits.discord_notices,
    ),
    Collector(
        "DiscordChatExporter", "discord", "AuthorID Author Date Content Attachments",
        _columns(user="AuthorID", handle="Author", media="Attachments"), "thread",
    ),
    Collector(
        "Slack", "slack", "type ts user text client_msg_id | type ts user text thread_ts",
        _columns(id="ts", thread="thread_ts", time="ts", name="user_profile.real_name"), "posts",
    ),
    Collector(
        "4chan's API", "4chan", "no resto now time com",
        _columns(id="no", parent="resto", title="sub", text="com", media="filename"), "posts",
    ),
    Collector(
        "ExportComments", "",
        "Column_1 Name_(click_to_view_profile) Date Likes Comment"
        " | Column_1 Name Date Likes Comment (view_source)",
        _columns(id="Column_1", branch="Column_2", text="Comment", user="Profile_ID",
                 name="Name_(click_to_view_profile) Name"),
        "comments", mend=habits.numbered_replies,
    ),
    Collector(
        "coordination_network_toolkit", "",
        "message_id user_id username repost_id reply_id message",
        _columns(id="message_id", parent="reply_id", links="urls"), "posts",
    ),
)  # fmt: skip
