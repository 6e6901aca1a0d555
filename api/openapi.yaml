openapi: 3.0.3
info:
  title: Trendline
  version: "1"
  description: >-
    What is trending now, over any event stream, and the timelines, likes, replies, groups and notifications of a
    community. Times come in as RFC 3339 or as Unix seconds or milliseconds, and go out as RFC 3339 in UTC. Durations are
    written 5m, 1h, 24h, 7d. An unknown query parameter is an error, and so is an unknown field in any body but an event.


    Every read has a viewer: a user token's sub, or the user whom a server key names in viewer. What the viewer may not
    see is left out of lists, and is 404 by id. A server key without a viewer sees everything. A home, its stream,
    bookmarks, lists and notifications are always read as their owner. A suspended user's writes get 403.
  license: {name: MIT}
servers: [{url: /}]
security: [{bearer: []}]
paths:
  /v1/tweets:
    post:
      operationId: publishTweet
      tags: [tweets]
      summary: Publish a tweet, a reply or a quote
      description: >-
        It gets 404 when the group is unknown, or reply_to or quote_of names a tweet that the author cannot see. It gets
        403 when the quoted tweet is not public, or the author is not in the group.
      parameters: [&idempotencyKey {$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Draft"}}}}
      responses:
        "201": {description: The new tweet, content: &tweet {application/json: {schema: {$ref: "#/components/schemas/Tweet"}}}}
        "200": {description: The stored tweet with this external_id, content: *tweet}
        default: &problem {$ref: "#/components/responses/Problem"}
    get:
      operationId: getTweets
      tags: [tweets]
      summary: Read up to 200 tweets, in the order asked, without the missing and the hidden
      parameters:
        - &ids {$ref: "#/components/parameters/IDs"}
        - &as {$ref: "#/components/parameters/ReadAs"}
      responses: &tweetList
        "200": {description: The tweets, content: {application/json: {schema: {$ref: "#/components/schemas/TweetList"}}}}
        default: *problem
  /v1/tweets/{id}:
    parameters: [&tweetID {$ref: "#/components/parameters/TweetRef"}]
    get:
      operationId: getTweet
      tags: [tweets]
      summary: Read a tweet
      parameters: [*as]
      responses: &oneTweet
        "200": {description: The tweet, content: *tweet}
        default: *problem
    patch:
      operationId: editTweet
      tags: [tweets]
      summary: Edit a tweet
      description: >-
        Its author or a server key may, up to 100 times. The id, place, likes and retweets stay, while search, mentions
        and trends follow. An edit that changes nothing is not counted, so a retry is safe.
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/TweetEdit"}}}}
      responses: *oneTweet
    delete:
      operationId: deleteTweet
      tags: [tweets]
      summary: Delete a tweet, or undo a retweet
      description: A user token deletes its own user's. A moderator's token or a server key deletes anyone's. Its replies stay.
      responses: &done
        "204": {description: Done}
        default: *problem
  /v1/tweets/{id}/replies:
    parameters: [*tweetID]
    get:
      operationId: listReplies
      tags: [tweets]
      summary: List a tweet's direct replies, oldest first
      description: The replies of a deleted tweet stay readable. It gets 404 when the viewer sees neither the tweet nor a reply.
      parameters: &paged
        - &limit {$ref: "#/components/parameters/Limit"}
        - &cursor {$ref: "#/components/parameters/Cursor"}
        - *as
      responses: &page
        "200": {description: A page, content: {application/json: {schema: {$ref: "#/components/schemas/Page"}}}}
        default: *problem
  /v1/tweets/{id}/thread:
    parameters: [*tweetID]
    get:
      operationId: getThread
      tags: [tweets]
      summary: Read the tweets that a reply is under, oldest first
      description: It looks at the nearest 200, and leaves out the deleted. The thread of the first of them goes on from there.
      parameters: [*as]
      responses: *tweetList
  /v1/tweets/{id}/likes:
    parameters: [*tweetID]
    get:
      operationId: listLikers
      tags: [likes]
      summary: List who has liked a tweet, the last one first
      parameters: *paged
      responses: &users
        "200": {description: A page of user ids, content: {application/json: {schema: {$ref: "#/components/schemas/UserList"}}}}
        default: *problem
  /v1/tweets/{id}/retweets:
    parameters: [*tweetID]
    get: {operationId: listRetweeters, tags: [tweets], summary: "List who has retweeted a tweet, the last one first", parameters: *paged, responses: *users}
    post:
      operationId: retweet
      tags: [tweets]
      summary: Retweet
      description: It gets 403 for a tweet that the user sees but that is not public, and across a block.
      parameters: [*idempotencyKey]
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {user_id: {type: string, description: A user token may leave it out.}}}
      responses:
        "201": {description: The new retweet, content: *tweet}
        "200": {description: The retweet made before, content: *tweet}
        default: *problem
  /v1/search:
    get:
      operationId: searchTweets
      tags: [tweets]
      summary: Search tweets, newest first
      description: One request does bounded work, so a page may be short or empty and still have a next_cursor. Page until that is null.
      parameters:
        - {name: q, in: query, required: true, schema: {type: string}, description: 'Every term must match: word, "a phrase", #tag, from:user, -word, cats OR dogs, since:2026-03-19, until:2026-03-20. A word without accents also finds it with them.'}
        - *limit
        - *cursor
        - &since {$ref: "#/components/parameters/SinceID"}
        - *as
      responses: *page

  /v1/users:
    get:
      operationId: getProfiles
      tags: [users]
      summary: Read up to 200 profiles, in the order asked, without those who block the viewer
      parameters: [*ids, *as]
      responses:
        "200": {description: The profiles, content: {application/json: {schema: {$ref: "#/components/schemas/ProfileList"}}}}
        default: *problem
  /v1/users/{id}:
    parameters: [&user {$ref: "#/components/parameters/UserID"}]
    get:
      operationId: getProfile
      tags: [users]
      summary: Read a user's profile and counts
      description: >-
        A user who was never seen has an empty profile. One who blocks the viewer is 404. Of one whom the viewer blocks,
        only id and viewer are filled in.
      parameters: [*as]
      responses: &profile
        "200": {description: The profile, content: {application/json: {schema: {$ref: "#/components/schemas/Profile"}}}}
        default: *problem
    patch:
      operationId: setProfile
      tags: [users]
      summary: Change a profile
      description: &own The user's own token, or a server key.
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/ProfileChange"}}}}
      responses: *profile
    delete:
      operationId: eraseUser
      tags: [users]
      summary: Erase a user, as POST /v1/users/{id}/erasure does
      description: Server keys only. It gets 403 when TRENDLINE_ERASE_BY_DELETE is off.
      responses: *done
  /v1/users/{id}/erasure:
    parameters: [*user]
    post:
      operationId: createErasure
      tags: [users]
      summary: Erase a user's tweets, profile, likes, bookmarks, lists, followed hashtags, notifications and relations for good
      description: &servers Server keys only.
      responses: *done
  /v1/users/{id}/suspension:
    parameters: [*user]
    put:
      operationId: suspend
      tags: [users]
      summary: Hide a user's tweets and refuse the user's writes, deleting nothing
      description: &staff Server keys, and the tokens of moderators who are not suspended.
      responses: *done
    delete: {operationId: unsuspend, tags: [users], summary: Lift a suspension, description: *staff, responses: *done}
  /v1/users/{id}/tweets:
    parameters: [*user]
    get:
      operationId: getUserTweets
      tags: [timelines]
      summary: Read a user's own tweets, replies and retweets
      parameters: &newest [*limit, *cursor, *since, *as]
      responses: *page
  /v1/users/{id}/home:
    parameters: [*user]
    get:
      operationId: getHome
      tags: [timelines]
      summary: Read the tweets of a user, of those whom the user follows, and of the user's groups and followed hashtags
      description: The user's own token, or a server key. A reply is there only if the user follows, or is, both authors.
      parameters:
        - *limit
        - *cursor
        - *since
        - name: collapse
          in: query
          schema: {type: boolean}
          description: Leave out a retweet when the same tweet is in this home within the 24 hours before it. Give it on every page.
      responses: *page
  /v1/users/{id}/home/stream:
    parameters: [*user]
    get:
      operationId: streamHome
      tags: [timelines]
      summary: Receive a home's new tweets, edits, counts and deletes, and the user's notifications, as server-sent events
      description: >-
        The user's own token, or a server key. A stream that resumes gets every tweet that it missed, and the other
        events only as far back as the instance holds them in memory.
      parameters:
        - *since
        - name: events
          in: query
          explode: false
          schema: {type: array, items: {$ref: "#/components/schemas/StreamEventType"}}
          description: The events to send, with commas between them. The default is tweet.
        - {name: access_token, in: query, schema: {type: string}, description: "A user token, for clients that cannot send headers."}
        - {name: Last-Event-ID, in: header, schema: {type: string}, description: Where to resume. It overrides since_id.}
      responses:
        "200":
          description: >-
            Events with a poll id as id. The data of tweet and update is a Tweet, that of delete is an object with the
            tweet's id, and that of notification is a Notification.
          content: {text/event-stream: {schema: {type: string}}}
        default: *problem
  /v1/users/{id}/for-you:
    parameters: [*user]
    get:
      operationId: getForYou
      tags: [timelines]
      summary: Read a user's ranked feed of the last 7 days, in which each tweet has a reason
      description: >-
        The user's own token, or a server key. The first page fixes the order of up to 200 tweets. Its cursor holds the
        rest, and is up to 2,000 characters long. No tweet is one that the user wrote, liked or retweeted.
      parameters: [*limit, *cursor]
      responses: *page
  /v1/users/{id}/suggestions:
    parameters: [*user]
    get:
      operationId: listSuggestions
      tags: [users]
      summary: List accounts for a user to follow, the best first
      description: *own
      parameters: [*limit]
      responses:
        "200": {description: The accounts, content: {application/json: {schema: {$ref: "#/components/schemas/SuggestionList"}}}}
        default: *problem
  /v1/users/{id}/notifications:
    parameters: [*user]
    get:
      operationId: listNotifications
      tags: [notifications]
      summary: List a user's notifications of the last 90 days, newest first, with the unread count
      description: *own
      parameters: [*limit, *cursor]
      responses:
        "200": {description: A page, content: {application/json: {schema: {$ref: "#/components/schemas/Inbox"}}}}
        default: *problem
  /v1/users/{id}/notifications/read:
    parameters: [*user]
    post:
      operationId: markNotificationsRead
      tags: [notifications]
      summary: Mark a notification as read, and all that are older
      description: *own
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {up_to: {type: string, description: "A notification's id. Without it, all that there are now are marked."}}}
      responses: *done
  /v1/users/{id}/likes:
    parameters: [*user]
    get: {operationId: listLikes, tags: [likes], summary: "List the tweets that a user has liked, the last one first", parameters: *paged, responses: *page}
  /v1/users/{id}/likes/{tweet}:
    parameters: [*user, &marked {$ref: "#/components/parameters/MarkedTweet"}]
    put:
      operationId: like
      tags: [likes]
      summary: Like a tweet
      description: The user's own token, or a server key. A user has one like on a tweet, so liking it again only changes the emoji.
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {emoji: {type: string, description: "One emoji, of up to 64 bytes. Without it the like is plain."}}}
      responses: *done
    delete: {operationId: unlike, tags: [likes], summary: "Take a like back, even of a tweet that is gone or hidden", description: *own, responses: *done}
  /v1/users/{id}/bookmarks:
    parameters: [*user]
    get:
      operationId: listBookmarks
      tags: [likes]
      summary: List the tweets that a user has bookmarked, the last one first
      description: *own
      parameters: [*limit, *cursor]
      responses: *page
  /v1/users/{id}/bookmarks/{tweet}:
    parameters: [*user, *marked]
    put: {operationId: bookmark, tags: [likes], summary: Bookmark a tweet in private, description: *own, responses: *done}
    delete: {operationId: unbookmark, tags: [likes], summary: "Remove a bookmark, even of a tweet that is gone or hidden", description: *own, responses: *done}
  /v1/users/{id}/followers:
    parameters: [*user]
    get: {operationId: listFollowers, tags: [users], summary: List a user's followers, parameters: *paged, responses: *users}
  /v1/users/{id}/followers/{follower}:
    parameters: [*user, {name: follower, in: path, required: true, schema: {type: string}, description: "The user who follows, or asks to."}]
    put:
      operationId: acceptFollower
      tags: [users]
      summary: Accept a request to follow
      description: The user's own token, or a server key. It gets 404 when there is neither a request nor a follow.
      responses: *done
    delete: {operationId: removeFollower, tags: [users], summary: "Reject a request to follow, or remove a follower", description: *own, responses: *done}
  /v1/users/{id}/requests:
    parameters: [*user]
    get: {operationId: listRequests, tags: [users], summary: List who asks to follow a user, description: *own, parameters: *paged, responses: *users}
  /v1/users/{id}/following:
    parameters: [*user]
    get: {operationId: listFollowing, tags: [users], summary: List whom a user follows, parameters: *paged, responses: *users}
  /v1/users/{id}/following/{target}:
    parameters: [*user, &target {$ref: "#/components/parameters/Target"}]
    put:
      operationId: follow
      tags: [users]
      summary: Follow, or ask to
      description: *own
      responses:
        "204": {description: The user follows the target}
        "202": {description: "The target is protected, and has yet to accept the request"}
        default: *problem
    delete: {operationId: unfollow, tags: [users], summary: "Unfollow, or withdraw a request", description: *own, responses: *done}
  /v1/users/{id}/mutes:
    parameters: [*user]
    get: {operationId: listMutes, tags: [users], summary: List whom a user mutes, description: *own, parameters: *paged, responses: *users}
  /v1/users/{id}/mutes/{target}:
    parameters: [*user, *target]
    put: {operationId: mute, tags: [users], summary: "Hide the target from the user's feeds, search and notifications", description: *own, responses: *done}
    delete: {operationId: unmute, tags: [users], summary: Unmute, description: *own, responses: *done}
  /v1/users/{id}/blocks:
    parameters: [*user]
    get: {operationId: listBlocks, tags: [users], summary: List whom a user blocks, description: *own, parameters: *paged, responses: *users}
  /v1/users/{id}/blocks/{target}:
    parameters: [*user, *target]
    put: {operationId: block, tags: [users], summary: "Hide each from the other, and end their follows and requests", description: *own, responses: *done}
    delete: {operationId: unblock, tags: [users], summary: Unblock, description: *own, responses: *done}

  /v1/users/{id}/lists:
    parameters: [*user]
    get:
      operationId: listLists
      tags: [lists]
      summary: List the names of a user's private lists
      description: *own
      parameters: [*limit, *cursor]
      responses:
        "200": {description: A page of names, content: {application/json: {schema: {$ref: "#/components/schemas/ListNames"}}}}
        default: *problem
  /v1/users/{id}/lists/{name}:
    parameters: [*user, &listName {name: name, in: path, required: true, schema: {type: string}, description: "The list's name, of up to 128 bytes."}]
    put: {operationId: createList, tags: [lists], summary: "Make an empty list, unless it exists; a user has at most 100", description: *own, responses: *done}
    delete: {operationId: deleteList, tags: [lists], summary: Delete a list, description: *own, responses: *done}
  /v1/users/{id}/lists/{name}/tweets:
    parameters: [*user, *listName]
    get:
      operationId: getListTweets
      tags: [lists]
      summary: Read the tweets and retweets of a list's members, as its owner sees them
      description: The user's own token, or a server key. A reply is there only if it answers a member or the owner. A list that does not exist is 404.
      parameters: [*limit, *cursor, *since]
      responses: *page
  /v1/users/{id}/lists/{name}/members:
    parameters: [*user, *listName]
    get: {operationId: getListMembers, tags: [lists], summary: List a list's members, description: *own, parameters: [*limit, *cursor], responses: *users}
  /v1/users/{id}/lists/{name}/members/{target}:
    parameters: [*user, *listName, *target]
    put:
      operationId: addToList
      tags: [lists]
      summary: Put a user on a list, which is made if need be
      description: The user's own token, or a server key. The target is not told. A list has at most 1,000 members.
      responses: *done
    delete: {operationId: removeFromList, tags: [lists], summary: Take a user off a list, description: *own, responses: *done}
  /v1/users/{id}/tags:
    parameters: [*user]
    get:
      operationId: listFollowedTags
      tags: [lists]
      summary: List the hashtags that a user follows
      description: *own
      parameters: [*limit, *cursor]
      responses:
        "200": {description: A page of folded hashtags, content: {application/json: {schema: {$ref: "#/components/schemas/FollowedTags"}}}}
        default: *problem
  /v1/users/{id}/tags/{tag}:
    parameters: [*user, {name: tag, in: path, required: true, schema: {type: string}, description: "A hashtag in any letter case, with or without its sign."}]
    put:
      operationId: followTag
      tags: [lists]
      summary: Follow a hashtag
      description: The user's own token, or a server key. Its public tweets, apart from replies, join the home and its stream. A user follows at most 100.
      responses: *done
    delete: {operationId: unfollowTag, tags: [lists], summary: Unfollow a hashtag, description: *own, responses: *done}

  /v1/users/{id}/groups:
    parameters: [*user]
    get:
      operationId: listGroups
      tags: [groups]
      summary: List the groups that a user is in, without the private ones that the viewer is not in
      parameters: *paged
      responses:
        "200": {description: A page of group ids, content: {application/json: {schema: {$ref: "#/components/schemas/GroupList"}}}}
        default: *problem
  /v1/groups/{id}:
    parameters: [&groupID {$ref: "#/components/parameters/GroupID"}]
    get:
      operationId: getGroup
      tags: [groups]
      summary: Read a group
      description: &members A private group is 404 to a viewer who is not a member.
      parameters: [*as]
      responses:
        "200": {description: The group, content: &group {application/json: {schema: {$ref: "#/components/schemas/Group"}}}}
        default: *problem
    put:
      operationId: setGroup
      tags: [groups]
      summary: Make a group, or change it
      description: >-
        Any user may make a group, and owns it. Only its owner or a server key changes it. It gets 409 for making a
        private group public, and while a group with this id is being deleted.
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/GroupChange"}}}}
      responses:
        "201": {description: The new group, content: *group}
        "200": {description: The group as it is now, content: *group}
        default: *problem
    delete: {operationId: deleteGroup, tags: [groups], summary: Delete a group and its tweets, description: "Its owner, or a server key.", responses: *done}
  /v1/groups/{id}/tweets:
    parameters: [*groupID]
    get: {operationId: getGroupTweets, tags: [groups], summary: "Read a group's tweets and replies, newest first", description: *members, parameters: *newest, responses: *page}
  /v1/groups/{id}/members:
    parameters: [*groupID]
    get: {operationId: listMembers, tags: [groups], summary: List a group's members, description: *members, parameters: *paged, responses: *users}
  /v1/groups/{id}/members/{user}:
    parameters: [*groupID, {name: user, in: path, required: true, schema: {type: string}, description: The member's user id.}]
    put:
      operationId: addMember
      tags: [groups]
      summary: Join a group, or add a member
      description: Anyone may join a public group. Only the owner or a server key adds others, or adds to a private group.
      responses: *done
    delete:
      operationId: removeMember
      tags: [groups]
      summary: Leave a group, or remove a member
      description: Only the owner or a server key removes others. The member's tweets stay. Removing the owner gets 409.
      responses: *done

  /v1/events:
    post:
      operationId: sendEvents
      tags: [trends]
      summary: Count events
      description: One event, an array or JSON Lines, gzipped or not, up to 32 MiB unpacked. One bad event refuses them all. Server keys only.
      parameters: [*idempotencyKey]
      requestBody: &events
        required: true
        content:
          application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Event"}}}
          application/x-ndjson: &lines {schema: {type: string, format: binary}}
      responses: &accepted
        "202": {description: They are durable, content: {application/json: {schema: {$ref: "#/components/schemas/Accepted"}}}}
        default: *problem
  /v1/events/retractions:
    post:
      operationId: retractEvents
      tags: [trends]
      summary: Take back the counts of events
      description: The body of /v1/events. Give each event its original timestamp and fields. Server keys only.
      parameters: [*idempotencyKey]
      requestBody: *events
      responses: *accepted
  /v1/topk:
    get:
      operationId: getTopK
      tags: [trends]
      summary: Rank a category's items
      parameters:
        - &category {$ref: "#/components/parameters/Category"}
        - {name: k, in: query, schema: &size {type: integer, minimum: 1, maximum: 2000, default: 10}}
        - &window {$ref: "#/components/parameters/Window"}
        - {name: start, in: query, schema: {type: string}, description: "Instead of window: the range [start, end)."}
        - {name: end, in: query, schema: {type: string}, description: The default is now.}
        - {name: by, in: query, schema: &ranking {$ref: "#/components/schemas/Ranking"}, description: The default is count.}
        - &halfLife {$ref: "#/components/parameters/HalfLife"}
        - {name: exact, in: query, schema: {type: boolean}, description: Recount from the log and the archive. Server keys only.}
        - &scope {$ref: "#/components/parameters/Scope"}
        - &viewer {$ref: "#/components/parameters/Viewer"}
      responses:
        "200": {description: The list, content: {application/json: {schema: {$ref: "#/components/schemas/TopK"}}}}
        "304": &unchanged {description: The ETag in If-None-Match is current}
        default: *problem
  /v1/trending:
    get:
      operationId: getTrending
      tags: [trends]
      summary: Rank hashtags
      parameters:
        - {name: limit, in: query, schema: *size}
        - *window
        - {name: by, in: query, schema: *ranking, description: The default is decay.}
        - *halfLife
        - *scope
        - *viewer
      responses:
        "200": {description: The list, content: {application/json: {schema: {$ref: "#/components/schemas/Trending"}}}}
        "304": *unchanged
        default: *problem
  /v1/stories:
    get:
      operationId: getStories
      tags: [trends]
      summary: Group the rising phrases, hashtags and links into stories
      description: 404 while TRENDLINE_PHRASES is off. A scope must be declared for the category tweet:phrase.
      parameters:
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 50}, description: The default is 10.}
        - {name: window, in: query, schema: {type: string}, description: From 1m to 7d. The default is 1h.}
        - *scope
        - {name: viewer, in: query, schema: {type: string}, description: The user for whom a server key asks. It decides which sample tweets are shown.}
      responses:
        "200": {description: The stories, content: {application/json: {schema: {$ref: "#/components/schemas/Stories"}}}}
        default: *problem
  /v1/history:
    get:
      operationId: getHistory
      tags: [trends]
      summary: Read one item's counts over time
      parameters: [*category, &item {$ref: "#/components/parameters/Item"}, *window, *scope, *viewer]
      responses:
        "200": {description: The counts, content: {application/json: {schema: {$ref: "#/components/schemas/History"}}}}
        default: *problem
  /v1/categories:
    get:
      operationId: listCategories
      tags: [trends]
      summary: List the categories; for a user token, the public ones
      responses:
        "200":
          description: Their names
          content: {application/json: {schema: {type: object, required: [categories], properties: {categories: &strings {type: array, items: {type: string}}, room: {type: integer, description: How many more there may be. Not for user tokens.}}}}}
        default: *problem
  /v1/categories/{name}:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getCategory
      tags: [trends]
      summary: Read a category's settings
      description: *servers
      responses: &settings
        "200": {description: The settings, content: {application/json: {schema: {$ref: "#/components/schemas/CategorySettings"}}}}
        default: *problem
    put:
      operationId: setCategory
      tags: [trends]
      summary: Create a category, or change its settings
      description: A field that is left out keeps its value. Server keys only.
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/CategorySettings"}}}}
      responses: *settings
    delete: {operationId: removeCategory, tags: [trends], summary: Remove a category and its counts, description: *servers, responses: *done}
  /v1/blocklist:
    get:
      operationId: getBlocklist
      tags: [trends]
      summary: List blocked items, or see whether one is blocked
      description: &moderators Server keys, and moderators' tokens unless the category is private. Moderators may block phrases.
      parameters: [*category, {name: item, in: query, schema: {type: string}}]
      responses:
        "200":
          description: The keys of the blocked items
          content: {application/json: {schema: {type: object, required: [category, items], properties: {category: {type: string}, items: *strings}}}}
        default: *problem
    put: {operationId: blockItem, tags: [trends], summary: Hide an item from every list, description: *moderators, parameters: [*category, *item], responses: *done}
    delete: {operationId: unblockItem, tags: [trends], summary: Show an item again, description: *moderators, parameters: [*category, *item], responses: *done}

  /v1/webhooks:
    get:
      operationId: listWebhooks
      tags: [webhooks]
      summary: List the webhooks
      description: *servers
      responses:
        "200":
          description: All of them, in order of name
          content: {application/json: {schema: {type: object, required: [webhooks], properties: {webhooks: {type: array, items: {$ref: "#/components/schemas/Webhook"}}}}}}
        default: *problem
  /v1/webhooks/{name}:
    parameters: [{name: name, in: path, required: true, schema: {type: string, maxLength: 64}}]
    get:
      operationId: getWebhook
      tags: [webhooks]
      summary: Read a webhook's settings and backlog
      description: *servers
      responses: &webhook
        "200": {description: "The webhook, without its secret", content: {application/json: {schema: {$ref: "#/components/schemas/Webhook"}}}}
        default: *problem
    put:
      operationId: setWebhook
      tags: [webhooks]
      summary: Create a webhook, or change it
      description: >-
        Server keys only. A new one needs url, secret and events. Later, a field that is left out keeps its value. Each
        message is a POST of {type, timestamp, data}, signed by the Standard Webhooks specification, and arrives at least once.
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/WebhookChange"}}}}
      responses: *webhook
    delete: {operationId: deleteWebhook, tags: [webhooks], summary: Remove a webhook and its backlog, description: *servers, responses: *done}

  /v1/import/{kind}:
    post:
      operationId: importRows
      tags: [bulk]
      summary: Store JSON Lines; good lines are stored even when others are bad
      description: >-
        Server keys only. Import the kinds in the order listed. All but events commit in steps, so a failed request may
        have stored some rows. A retry with the same Idempotency-Key stores no row twice, and may count those already
        stored as existing. A profile, group or like that exists is not changed, and nobody is notified. A like's
        tweet id that no tweet has is tried as an external id.
      parameters:
        - {name: kind, in: path, required: true, schema: {type: string, enum: [users, groups, members, follows, requests, mutes, blocks, tweets, likes, bookmarks, lists, tags, events]}}
        - *idempotencyKey
        - {name: dry_run, in: query, schema: {type: boolean}, description: Check the lines and store nothing.}
        - {name: source, in: query, schema: {type: string}, description: "For events: names their file, so that no row of it counts twice."}
        - {name: first_row, in: query, schema: {type: integer, format: int64}, description: "The row of that file, from 0, that the first line is."}
      requestBody: {required: true, content: {application/x-ndjson: *lines}}
      responses:
        "200": {description: What became of the lines, content: {application/json: {schema: {$ref: "#/components/schemas/ImportResult"}}}}
        default: *problem
  /v1/export/{kind}:
    get:
      operationId: exportRows
      tags: [bulk]
      summary: Stream JSON Lines that import reads back
      description: *servers
      parameters:
        - {name: kind, in: path, required: true, schema: {type: string, enum: [users, groups, members, follows, requests, mutes, blocks, tweets, likes, bookmarks, lists, tags]}}
        - {name: end_marker, in: query, schema: {type: boolean}, description: End with a line that counts the rows.}
      responses:
        "200": {description: The rows, content: {application/x-ndjson: *lines}}
        default: *problem

  /healthz:
    get:
      operationId: getHealth
      tags: [operations]
      summary: The process lives
      security: []
      responses: &health
        "200": {description: It does, content: {application/json: {schema: {type: object, required: [status], properties: {status: {type: string}, redis: {type: string, enum: [refused]}}}}}}
        default: *problem
  /readyz:
    get: {operationId: getReadiness, tags: [operations], summary: The instance can serve, security: [], responses: *health}
  /metrics:
    get:
      operationId: getMetrics
      tags: [operations]
      summary: Prometheus metrics
      description: *servers
      responses:
        "200": {description: The text format, content: {text/plain: {schema: {type: string}}}}
        default: *problem
  /v1/status:
    get:
      operationId: getStatus
      tags: [operations]
      summary: This instance's totals, lags and memory
      description: *servers
      responses:
        "200": {description: The figures, content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}}
        default: *problem
  /debug/pprof/:
    get:
      operationId: listRuntimeProfiles
      tags: [operations]
      summary: List the Go runtime's profiles
      description: For server keys only. A server without keys answers 403.
      responses:
        "200": {description: Their names, content: {application/json: {schema: {type: object, required: [profiles], properties: {profiles: {type: array, items: {type: string}}}}}}}
        default: *problem
  /debug/pprof/{name}:
    get:
      operationId: getRuntimeProfile
      tags: [operations]
      summary: One of the Go runtime's profiles of this instance, for go tool pprof
      description: For server keys only. A server without keys answers 403, and one that is making another profile 409.
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}, description: "profile (CPU), trace, heap, allocs, goroutine or threadcreate."}
        - {name: seconds, in: query, schema: {type: integer, minimum: 1, maximum: 60}, description: "How long to record: 30 for profile and 1 for trace, unless given. The others then show the change over that time."}
        - {name: debug, in: query, schema: {type: integer}, description: "1 gives text, and for goroutine 2 gives every stack."}
        - {name: gc, in: query, schema: {type: integer}, description: 1 collects garbage before a heap profile.}
      responses:
        "200": {description: The profile, content: {application/octet-stream: {schema: {type: string, format: binary}}, text/plain: {schema: {type: string}}}}
        default: *problem
  /openapi.json:
    get:
      operationId: getOpenAPI
      tags: [operations]
      summary: This document
      security: []
      responses:
        "200": {description: OpenAPI 3.0, content: {application/json: {schema: {type: object, additionalProperties: true}}}}
        default: *problem

components:
  securitySchemes:
    bearer: {type: http, scheme: bearer, description: "A server key, or a user token: a JWT with sub and exp, signed by HS256 with the server's secret, or by RS256 or ES256 with a key of its identity provider."}
  parameters:
    IdempotencyKey: {name: Idempotency-Key, in: header, schema: {type: string, maxLength: 255}, description: "For 24 hours, a retry returns the first result and changes nothing."}
    TweetRef: {name: id, in: path, required: true, schema: {type: string}, description: "A tweet's id, or ext: and its external_id."}
    UserID: {name: id, in: path, required: true, schema: {type: string}, description: Your own id for the user.}
    Target: {name: target, in: path, required: true, schema: {type: string}, description: The other user's id.}
    MarkedTweet: {name: tweet, in: path, required: true, schema: {type: string}, description: "A tweet's id, or ext: and its external_id. A retweet stands for its original."}
    GroupID: {name: id, in: path, required: true, schema: {type: string}, description: "Your own id for the group, of up to 128 bytes."}
    IDs: {name: ids, in: query, required: true, explode: false, schema: {type: array, maxItems: 200, items: {type: string}}, description: "The ids, with commas between them."}
    ReadAs:
      name: viewer
      in: query
      schema: {type: string, minLength: 1}
      description: The user whom a server key reads as. Without it the key sees everything. A user token may name only its own user.
    Limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 200, default: 20}}
    Cursor: {name: cursor, in: query, schema: {type: string}, description: The last page's next_cursor.}
    SinceID: {name: since_id, in: query, schema: {type: string}, description: "A poll_id, for all that has arrived since; or a tweet id, for newer tweets."}
    Category: {name: category, in: query, schema: {type: string, default: hashtag}}
    Item: {name: item, in: query, required: true, schema: {type: string}}
    Window: {name: window, in: query, schema: {type: string}, description: "From 1m to 7d, or any length with exact=true. The default is 1h."}
    HalfLife: {name: half_life, in: query, schema: {type: string}, description: "For by=decay: weigh by 2^(-age/half_life) instead of 1/(age in minutes + 1)."}
    Scope:
      name: scope
      in: query
      style: deepObject
      explode: true
      schema: &fields {type: object, additionalProperties: {type: string}}
      description: "Only the events with these fields, as in scope[country]=DE. The category must declare the combination."
    Viewer: {name: viewer, in: query, schema: {type: string}, description: "The user whom a server key asks for, so that one user's costly lists do not hold up another's."}
  responses:
    Problem: {description: A refusal or a failure, content: {application/problem+json: {schema: {$ref: "#/components/schemas/ProblemDetails"}}}}
  schemas:
    ProblemDetails:
      type: object
      required: [status, title, code, detail, request_id]
      properties:
        status: {type: integer}
        title: {type: string}
        code: {type: string, description: "invalid, unauthorized, forbidden, not_found, method_not_allowed, timeout, conflict, too_large, rate_limited, internal or unavailable."}
        detail: {type: string}
        request_id: {type: string}
    Media:
      type: object
      required: [url]
      properties:
        url: {type: string}
        type: {type: string}
        alt: {type: string}
        width: &pixels {type: integer, minimum: 0, maximum: 1048576, description: In pixels. Absent when unknown.}
        height: *pixels
    Visibility:
      type: string
      enum: [public, followers]
      description: Whom the author meant a tweet for; by default, the public. A protected account, a private group or the tweets above a reply narrow that.
    Draft:
      type: object
      properties:
        user_id: {type: string, description: A user token may leave it out.}
        text: {type: string}
        media: &media {type: array, maxItems: 4, items: {$ref: "#/components/schemas/Media"}}
        metadata: &metadata {type: object, additionalProperties: true}
        external_id: {type: string, description: Unique. Server keys only.}
        created_at: {type: string, format: date-time, description: Backfills history. Server keys only.}
        reply_to: {type: string, description: "A tweet that the author sees: its id, or ext: and its external_id."}
        quote_of: {type: string, description: "A public tweet, named in the same way."}
        visibility: &visibility {$ref: "#/components/schemas/Visibility"}
        group: {type: string, description: A group that the author is in. A reply is in the group of its parent.}
        mentions: {type: array, maxItems: 50, items: {type: string}, description: "User ids. Without it, each @id in the text that names a known user."}
    TweetEdit:
      type: object
      description: A field that is left out keeps its value.
      properties:
        text: {type: string}
        media: {type: array, maxItems: 4, items: {$ref: "#/components/schemas/Media"}, description: An empty list removes the media.}
        metadata: &newMetadata {type: object, additionalProperties: true, description: "It replaces the whole object, of up to 4 KiB. An empty one removes it."}
        mentions: {type: array, maxItems: 50, items: {type: string}, description: "User ids. Without it, they are found again when the text changes."}
    Tweet:
      type: object
      description: The counts are the same for every viewer.
      required: [id, user_id, text, hashtags, entities, media, metadata, external_id, created_at, edited_at, visibility, group, mentions, reply_to, is_quote,
        retweet_count, reply_count, quote_count, author, retweet_of, quote_of, like_count, reactions]
      properties:
        id: {type: string}
        user_id: {type: string}
        author: {$ref: "#/components/schemas/Author"}
        text: {type: string}
        hashtags: *strings
        entities: {type: array, items: {$ref: "#/components/schemas/Entity"}, description: "The tags, links and mentions in text, in order. They do not overlap."}
        mentions: {type: array, items: {type: string}, description: User ids.}
        media: *media
        metadata: *metadata
        external_id: {type: string, nullable: true}
        created_at: &time {type: string, format: date-time}
        edited_at: {type: string, format: date-time, nullable: true, description: The time of the last edit.}
        visibility: *visibility
        group: {type: string, nullable: true, description: The id of its group.}
        reply_to: {type: string, nullable: true, description: "The id of its parent, which may have been deleted."}
        retweet_of: {nullable: true, allOf: [{$ref: "#/components/schemas/Tweet"}], description: "The original, which has a retweet's text and counts."}
        is_quote: {type: boolean, description: "It quotes a tweet, even if quote_of is null."}
        quote_of:
          nullable: true
          allOf: [{$ref: "#/components/schemas/Tweet"}]
          description: The quoted tweet. It is null when that is deleted or hidden from the viewer, and inside another quote_of.
        retweet_count: &count {type: integer, format: int64}
        reply_count: *count
        quote_count: *count
        like_count: {type: integer, format: int64, description: "All likes, with an emoji or without."}
        reactions: {type: object, additionalProperties: *count, description: The number of likes with each emoji.}
        viewer: {$ref: "#/components/schemas/TweetState"}
        reason: {type: string, description: "Only in For you, which says why it shows the tweet: following, network, similar, hashtag or popular."}
    Entity:
      type: object
      description: A part of a tweet's text, with its sign. Offsets count Unicode code points, not bytes or UTF-16 units.
      required: [type, start, end, value]
      properties:
        type: {type: string, enum: [hashtag, link, mention]}
        start: {type: integer, description: The number of code points before it.}
        end: {type: integer, description: The offset just after it.}
        value: {type: string, description: "The tag as hashtags has it, the link as an http or https URL, or the user's id."}
    TweetState:
      type: object
      description: What the viewer has done with a tweet, or with a retweet's original. It is absent without a viewer.
      required: [liked, reaction, retweet_id, bookmarked]
      properties:
        liked: {type: boolean}
        reaction: {type: string, nullable: true, description: The emoji of the viewer's like.}
        retweet_id: {type: string, nullable: true, description: The viewer's retweet. Delete it to undo.}
        bookmarked: {type: boolean}
    Author:
      type: object
      description: A profile without its counts.
      required: [id, name, avatar_url, metadata, protected]
      properties:
        id: {type: string}
        name: &unset {type: string, description: Empty when not set.}
        avatar_url: *unset
        metadata: *metadata
        protected: &protected {type: boolean, description: "Only followers see the user's tweets, and a follow must be accepted."}
    TweetList:
      type: object
      required: [tweets]
      properties: {tweets: &tweets {type: array, items: {$ref: "#/components/schemas/Tweet"}}}
    Page:
      type: object
      required: [tweets, next_cursor]
      properties:
        tweets: *tweets
        next_cursor: &next {type: string, nullable: true, description: Null only at the true end.}
        poll_id: {type: string, description: "On home timelines: pass it as since_id to miss no tweet."}
        stale: {type: boolean, description: "True on a home page that was made while SQL was down, which TRENDLINE_STALE_HOMES allows."}
    UserList:
      type: object
      required: [users, next_cursor]
      properties: {users: *strings, next_cursor: *next}
    Suggestion:
      type: object
      required: [id, reason]
      properties:
        id: {type: string}
        reason: {type: string, description: "friends_of_friends, engaged, similar, network, hashtag or popular."}
    SuggestionList:
      type: object
      required: [users]
      properties: {users: {type: array, items: {$ref: "#/components/schemas/Suggestion"}}}
    Profile:
      type: object
      description: The counts are the same for every viewer.
      required: [id, followers, following, tweets, name, avatar_url, metadata, protected, suspended]
      properties:
        id: {type: string}
        name: *unset
        avatar_url: *unset
        metadata: *metadata
        protected: *protected
        suspended: {type: boolean, description: "The user's tweets are hidden, and the user cannot write."}
        followers: *count
        following: *count
        tweets: {type: integer, format: int64, description: With replies and retweets.}
        viewer: {$ref: "#/components/schemas/UserState"}
    UserState:
      type: object
      description: How the viewer stands to a user. It is absent without a viewer.
      required: [following, followed_by, requested, muted, blocked]
      properties:
        following: {type: boolean, description: The viewer follows the user.}
        followed_by: {type: boolean, description: The user follows the viewer.}
        requested: {type: boolean, description: The viewer has asked to follow the user.}
        muted: {type: boolean, description: The viewer mutes the user.}
        blocked: {type: boolean, description: The viewer blocks the user.}
    ProfileList:
      type: object
      required: [users]
      properties: {users: {type: array, items: {$ref: "#/components/schemas/Profile"}}}
    ProfileChange:
      type: object
      description: A field that is left out keeps its value.
      properties:
        name: &name {type: string, description: Up to 256 bytes. An empty one removes it.}
        avatar_url: {type: string, description: "An http or https URL, which is never fetched. An empty one removes it."}
        metadata: *newMetadata
        protected: *protected
    Group:
      type: object
      required: [id, name, owner, private, metadata, members, tweets]
      properties:
        id: {type: string}
        name: *unset
        owner: {type: string, nullable: true, description: "Null if it has none, or there is a block between the owner and the viewer."}
        private: &private {type: boolean, description: "Only members see the group, its tweets and its members. It is never switched off."}
        metadata: *metadata
        members: *count
        tweets: *count
        viewer: {$ref: "#/components/schemas/GroupState"}
    GroupState:
      type: object
      description: How the viewer stands to a group. It is absent without a viewer.
      required: [member]
      properties: {member: {type: boolean}}
    GroupChange:
      type: object
      description: A field that is left out keeps its value.
      properties:
        name: *name
        owner: {type: string, description: "The owner is always a member. A user token may hand its group to a member, and a server key to anyone."}
        private: *private
        metadata: *newMetadata
    GroupList:
      type: object
      required: [groups, next_cursor]
      properties: {groups: *strings, next_cursor: *next}
    ListNames:
      type: object
      required: [lists, next_cursor]
      properties: {lists: *strings, next_cursor: *next}
    FollowedTags:
      type: object
      required: [tags, next_cursor]
      properties: {tags: *strings, next_cursor: *next}
    NotificationType:
      type: string
      enum: [like, retweet, follow, request, reply, quote, mention]
      description: Likes and retweets of one tweet, and follows, are grouped over at most 12 hours.
    Notification:
      type: object
      required: [id, key, type, tweet, actors, actor_count, created_at, read]
      properties:
        id: {type: string, description: "It is what up_to takes, and changes when an actor joins."}
        key: {type: string, description: "It stays the same as actors join, so a client replaces the row that has it."}
        type: {$ref: "#/components/schemas/NotificationType"}
        tweet:
          nullable: true
          allOf: [{$ref: "#/components/schemas/Tweet"}]
          description: The tweet that was liked or retweeted, or else the reply, the quote or the one with the mention. It is null for a follow or a request.
        actors: {type: array, maxItems: 3, items: {type: string}, description: The ids of the newest three whom the user has not hidden.}
        actor_count: {type: integer, format: int64, description: "All the actors, hidden ones too."}
        created_at: {type: string, format: date-time, description: The time of the newest act.}
        read: {type: boolean, description: It is unread again when an actor joins.}
    Inbox:
      type: object
      required: [notifications, unread, next_cursor]
      properties:
        notifications: {type: array, items: {$ref: "#/components/schemas/Notification"}}
        unread: {type: integer, maximum: 100, description: "The unread on all pages, counted up to 100."}
        next_cursor: *next
    StreamEventType: {type: string, enum: [tweet, update, delete, notification]}
    Event:
      type: object
      required: [item_id, type]
      description: Any other member is a field, which a category may be counted by.
      properties:
        item_id: {type: string}
        type: {type: string, description: The category.}
        timestamp: *time
        count: {type: integer, format: int64, minimum: 1, maximum: 1000000000}
        user_id: {type: string}
    Accepted:
      type: object
      required: [accepted]
      properties:
        accepted: {type: integer}
        unscoped: &unscoped {type: integer, description: "Events that counted in their category but missed a scope, because of the limit on scopes. Absent when 0."}
    CategorySettings:
      type: object
      properties:
        name: {type: string, description: A request's is ignored.}
        scopes: {type: array, maxItems: 8, items: {type: array, minItems: 1, maxItems: 4, items: {type: string}}, description: The combinations of fields to count by.}
        public: {type: boolean, description: User tokens may read the category.}
    WebhookEvent: {type: string, enum: [tweet.created, tweet.updated, tweet.deleted, notification.created, user.erased, trend.rising]}
    WebhookRising:
      type: object
      description: What trend.rising watches. It covers the category and each of its scopes.
      properties:
        category: {type: string, default: hashtag}
        window: {type: string, default: 1h, description: From 1m to 7d.}
        min_users: {type: integer, format: int64, minimum: 0, description: The fewest people that an item is announced for.}
    WebhookChange:
      type: object
      properties:
        url: {type: string, maxLength: 2048, description: "An http or https address. Giving it ends a pause that the receiver caused, unless paused is true."}
        secret: {type: string, description: "whsec_ and the base64 of 24 to 64 random bytes. It is never read back. The one that it replaces also signs for 24 hours."}
        events: &webhookEvents {type: array, minItems: 1, items: {$ref: "#/components/schemas/WebhookEvent"}}
        rising: {$ref: "#/components/schemas/WebhookRising"}
        paused: {type: boolean, description: "While it is true, messages are queued and not sent."}
    Webhook:
      type: object
      required: [name, url, events, rising, created_at, paused, backlog, delivered, dropped]
      properties:
        name: {type: string}
        url: {type: string}
        events: *webhookEvents
        rising: {nullable: true, allOf: [{$ref: "#/components/schemas/WebhookRising"}]}
        created_at: *time
        paused: {type: boolean}
        paused_by: {type: string, enum: [request, receiver, restore], description: "A PUT, a reply of 410, or a restore from a backup."}
        backlog: {type: integer, format: int64, description: The messages that wait.}
        oldest_at: {type: string, format: date-time, description: The time of the oldest one's event.}
        delivered: {type: integer, format: int64}
        dropped: {type: integer, format: int64, description: "The messages that were given up, for their age or for a full backlog."}
        last_error: {type: string}
        last_error_at: *time
    Ranking: {type: string, enum: [count, decay, rising, users]}
    TopK:
      type: object
      required: [category, by, exact, start, end, items]
      properties:
        category: {type: string}
        window: {type: string}
        by: *ranking
        exact: {type: boolean, description: "The counts are exact, and the list is the true top-K."}
        start: *time
        end: *time
        max_unlisted: {type: integer, format: int64, description: "For by=count: no unlisted item has a count above this."}
        items: {type: array, items: {$ref: "#/components/schemas/RankedItem"}}
        stale: &stale {type: boolean, description: "Redis is down, and this is the last answer."}
        rebuilding: &rebuilding {type: boolean, description: Lost counts are still being restored.}
        scope: *fields
        unknown_category: &unknown {type: boolean, description: No such category has had events or been declared.}
    RankedItem:
      type: object
      required: [rank, item, key, approx_count, max_count, score]
      properties:
        rank: {type: integer}
        item: {type: string}
        key: {type: string}
        approx_count: {type: integer, format: int64, description: The true count is at least this.}
        max_count: {type: integer, format: int64, description: The true count is at most this.}
        score: &real {type: number, format: double}
        users: &people {type: integer, format: int64, description: "Distinct users, estimated; absent where unknown."}
        expected: {type: number, format: double, description: "For by=rising: the users that the item's history predicts. Absent when 0."}
    Stories:
      type: object
      required: [window, start, end, stories]
      properties:
        window: {type: string}
        start: *time
        end: *time
        stories: {type: array, items: {$ref: "#/components/schemas/Story"}}
        stale: *stale
        rebuilding: *rebuilding
        scope: *fields
    Story:
      type: object
      required: [rank, title, terms, users, score, started_at, tweets]
      properties:
        rank: {type: integer}
        title: {type: string}
        terms: {type: array, items: {type: string}, description: "Phrases, hashtags with their #, and links, the most telling first."}
        users: {type: integer, format: int64, description: "The people who wrote about it in their own words, estimated."}
        score: *real
        started_at: *time
        tweets: {type: array, items: {$ref: "#/components/schemas/Tweet"}, description: Up to three typical tweets.}
    Trending:
      type: object
      required: [window, by, start, end, trends]
      properties:
        window: {type: string}
        by: *ranking
        start: *time
        end: *time
        trends: {type: array, items: {$ref: "#/components/schemas/Trend"}}
        stale: *stale
        rebuilding: *rebuilding
        scope: *fields
    Trend:
      type: object
      required: [rank, hashtag, display, score, count, max_count]
      properties: {rank: {type: integer}, hashtag: {type: string}, display: {type: string}, score: *real, count: *count, max_count: *count, users: *people}
    History:
      type: object
      required: [step, points]
      properties:
        step: {type: string}
        points: {type: array, items: {$ref: "#/components/schemas/Point"}}
        rebuilding: *rebuilding
        scope: *fields
        unknown_category: *unknown
    Point:
      type: object
      required: [start, approx_count, max_count]
      properties: {start: *time, approx_count: *count, max_count: *count}
    ImportResult:
      type: object
      required: [stored, existing, errors]
      properties:
        stored: {type: integer}
        existing: {type: integer}
        unscoped: *unscoped
        deleted: {type: integer, description: The stored tweets that lines with `deleted` have deleted.}
        detached: {type: integer, description: The lines with `may_stand_alone` that were stored without their parent.}
        errors: {type: array, items: {type: object, required: [line, detail], properties: {line: {type: integer}, code: {type: string}, detail: {type: string}}}}
    Status:
      type: object
      required: [version, role, uptime_seconds, store, redis, process, counters, lag_seconds, open_streams, rebuilding]
      properties:
        version: {type: string}
        role: {type: string}
        uptime_seconds: *real
        store: {type: string}
        redis: {type: object, properties: {up: {type: boolean}, used_memory_bytes: *count, refusal: {type: string, description: The right that Redis denies}}}
        kafka: {type: object, description: Empty without Kafka, properties: {up: {type: boolean}, consumer_up: {type: boolean}, lag_records: *count}}
        database: {type: object, properties: {up: {type: boolean}, writable: {type: boolean}, max_connections: *count, open_connections: *count, in_use_connections: *count}}
        process: {type: object, properties: {memory_bytes: *count, goroutines: *count}}
        counters: {type: object, properties: {requests: *count, events: *count, tweets: *count, deliveries: *count, cache_hits: *count, cache_misses: *count}}
        storage:
          type: object
          description: Faults that the instance outlives, and that an operator must mend.
          properties: {disk_full: {type: boolean}, archive_missing: {type: boolean}, archive_claimed_elsewhere: {type: boolean}, redis_claimed_elsewhere: {type: boolean}}
        lag_seconds: {type: object, properties: {fold: *real, fanout: *real, archive: *real}}
        recent:
          type: array
          description: The last two minutes in steps of 2 s, oldest first. The counts are rates a second, and fold and fanout are lags in seconds.
          items: {type: object, properties: {events: *real, tweets: *real, deliveries: *real, fold: *real, fanout: *real}}
        replicas: {type: object, properties: {configured: *count, usable: *count}}
        open_streams: *count
        rebuilding: {type: boolean}
