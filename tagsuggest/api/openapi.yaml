openapi: 3.1.0
info:
  title: django-tagsuggest
  version: "1"
  description: >-
    Tag suggestions, for signed-in users. Authentication is the site's own. A body is one JSON object of at most 2 MiB.
servers:
  - url: .
security:
  - session: []
  - token: []
  - basic: []
paths:
  /suggest/:
    post:
      operationId: suggest
      summary: Tags for a page, best first. 409 if the method is not trained.
      requestBody:
        content:
          application/json:
            schema:
              allOf: [$ref: "#/components/schemas/Question", $ref: "#/components/schemas/InScope"]
      responses:
        "200": {$ref: "#/components/responses/Suggestions"}
        4XX: {$ref: "#/components/responses/Refusal"}
  /suggest/batch/:
    post:
      operationId: suggestBatch
      summary: Several questions in one scope. Each counts against the throttle.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [items]
              properties:
                scope: {$ref: "#/components/schemas/Scope"}
                items: {type: array, maxItems: 100, items: {$ref: "#/components/schemas/Question"}}
      responses:
        "200":
          description: An answer for each item, in order.
          content:
            application/json:
              schema:
                type: object
                required: [results]
                properties:
                  results: {type: array, items: {$ref: "#/components/schemas/Suggestions"}}
        4XX: {$ref: "#/components/responses/Refusal"}
  /complete/:
    post:
      operationId: complete
      summary: Tags in use that hold the typed text, the likeliest first.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Context"
                - $ref: "#/components/schemas/InScope"
                - {type: object, required: [typed], properties: {typed: {$ref: "#/components/schemas/Tag"}}}
      responses:
        "200": {$ref: "#/components/responses/Suggestions"}
        4XX: {$ref: "#/components/responses/Refusal"}
  /posts/:
    get:
      operationId: listPosts
      summary: The caller's bookmarks, newest first.
      parameters:
        - $ref: "#/components/parameters/Scope"
        - $ref: "#/components/parameters/PageSize"
        - $ref: "#/components/parameters/Offset"
        - {name: url, in: query, schema: {type: string}, description: Only the bookmark of this URL.}
        - {name: tag, in: query, schema: {type: string}, description: Only those with this tag.}
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Page"
                  - properties: {results: {items: {$ref: "#/components/schemas/Post"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
    post:
      operationId: savePost
      summary: Save the caller's bookmark of a URL, replacing any earlier one.
      description: >-
        Where `created`, `notes` or `hidden_tags` is left out, the earlier bookmark's value stays.
        Without `hidden_tags`, a new tag that the caller hides elsewhere, and shows nowhere, is hidden too.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/PostInput"
                - $ref: "#/components/schemas/InScope"
                - required: [url]
      responses:
        "200": {$ref: "#/components/responses/Post"}
        "201": {$ref: "#/components/responses/Post"}
        4XX: {$ref: "#/components/responses/Refusal"}
  /posts/{id}/:
    parameters:
      - $ref: "#/components/parameters/Id"
    get:
      operationId: getPost
      summary: One of the caller's bookmarks.
      responses:
        "200": {$ref: "#/components/responses/Post"}
        4XX: {$ref: "#/components/responses/Refusal"}
    patch:
      operationId: changePost
      summary: Change the fields given. 409 if another of the caller's bookmarks has the new URL.
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/PostInput"}
      responses:
        "200": {$ref: "#/components/responses/Post"}
        4XX: {$ref: "#/components/responses/Refusal"}
    delete:
      operationId: deletePost
      summary: Delete it.
      responses:
        "204": {description: Deleted.}
        4XX: {$ref: "#/components/responses/Refusal"}
  /related/:
    get:
      operationId: relatedPosts
      summary: Posts on resources like this one, nearest first.
      parameters:
        - {name: url, in: query, required: true, schema: {type: string, minLength: 1, maxLength: 8192}}
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Scope"
      responses:
        "200":
          description: Only posts that the caller can see.
          content:
            application/json:
              schema:
                type: object
                required: [results]
                properties:
                  results:
                    type: array
                    items:
                      type: object
                      required: [url, title, tags, distance, is_own]
                      properties:
                        url: {type: string}
                        title: {type: string}
                        tags: {$ref: "#/components/schemas/Tags"}
                        distance: {type: [number, "null"], description: Null where no topic model found it.}
                        is_own: {type: boolean}
        4XX: {$ref: "#/components/responses/Refusal"}
  /related/tags/:
    get:
      operationId: relatedTags
      summary: The tags that most often go with this one.
      parameters:
        - {name: tag, in: query, required: true, schema: {type: string, minLength: 1, maxLength: 200}}
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Scope"
      responses:
        "200":
          description: The caller's own pairings come first.
          content:
            application/json:
              schema:
                type: object
                required: [results]
                properties:
                  results: {$ref: "#/components/schemas/Tags"}
        4XX: {$ref: "#/components/responses/Refusal"}
  /topics/:
    get:
      operationId: listTopics
      summary: The scope's topics, the largest first. 409 until they are trained.
      parameters:
        - $ref: "#/components/parameters/Scope"
        - $ref: "#/components/parameters/PageSize"
        - $ref: "#/components/parameters/Offset"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Page"
                  - properties: {results: {items: {$ref: "#/components/schemas/Topic"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
  /runs/:
    get:
      operationId: listRuns
      summary: The scope's training runs, newest first. For staff who may view or start runs.
      parameters:
        - $ref: "#/components/parameters/Scope"
        - $ref: "#/components/parameters/PageSize"
        - $ref: "#/components/parameters/Offset"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Page"
                  - properties: {results: {items: {$ref: "#/components/schemas/Run"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
    post:
      operationId: askForRun
      summary: Ask for a retraining. Requests share a run that has not started. For staff who may start runs.
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/InScope"}
      responses:
        "202": {$ref: "#/components/responses/Run"}
        4XX: {$ref: "#/components/responses/Refusal"}
  /runs/{id}/:
    get:
      operationId: getRun
      summary: One run.
      parameters:
        - $ref: "#/components/parameters/Id"
      responses:
        "200": {$ref: "#/components/responses/Run"}
        4XX: {$ref: "#/components/responses/Refusal"}
  /block/:
    post:
      operationId: blockTag
      summary: Never suggest this tag to the caller.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/InScope"
                - {type: object, required: [tag], properties: {tag: {$ref: "#/components/schemas/Tag"}}}
      responses:
        "204": {description: Blocked.}
        4XX: {$ref: "#/components/responses/Refusal"}
    delete:
      operationId: unblockTag
      summary: Suggest it again.
      parameters:
        - {name: tag, in: query, required: true, schema: {$ref: "#/components/schemas/Tag"}}
        - $ref: "#/components/parameters/Scope"
      responses:
        "204": {description: No longer blocked.}
        4XX: {$ref: "#/components/responses/Refusal"}
  /picks/:
    post:
      operationId: countPicks
      summary: Add one form's counts to the admin's daily totals.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [shown, picked]
              properties:
                scope: {$ref: "#/components/schemas/Scope"}
                shown: {type: integer, minimum: 0}
                picked: {type: integer, minimum: 0, description: At most `shown`.}
      responses:
        "204": {description: Counted.}
        4XX: {$ref: "#/components/responses/Refusal"}
  /preview/:
    post:
      operationId: previewPage
      summary: Fetch a page's title and description. Off unless the site sets FETCH_PAGES.
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [url], properties: {url: {type: string, maxLength: 8192}}}
      responses:
        "200":
          description: What the page says of itself.
          content:
            application/json:
              schema:
                type: object
                required: [title, description]
                properties: {title: {type: string}, description: {type: string}}
        4XX: {$ref: "#/components/responses/Refusal"}
components:
  securitySchemes:
    session: {type: apiKey, in: cookie, name: sessionid, description: Writes also need the X-CSRFToken header.}
    token: {type: apiKey, in: header, name: Authorization, description: "`Token <key>`, if the site accepts tokens."}
    basic: {type: http, scheme: basic, description: If the site accepts it.}
  parameters:
    Id: {name: id, in: path, required: true, schema: {type: integer, minimum: 0}}
    Scope: {name: scope, in: query, schema: {type: string, minLength: 1, maxLength: 100, default: default}}
    Limit: {name: limit, in: query, schema: {type: integer, minimum: 0, maximum: 100, default: 10}}
    PageSize: {name: limit, in: query, schema: {type: integer, default: 50}, description: A page holds at most 200.}
    Offset: {name: offset, in: query, schema: {type: integer, default: 0}}
  responses:
    Suggestions:
      description: Empty when there is nothing worth saying.
      content: {application/json: {schema: {$ref: "#/components/schemas/Suggestions"}}}
    Post:
      description: The bookmark as it is now.
      content: {application/json: {schema: {$ref: "#/components/schemas/Post"}}}
    Run:
      description: The run as it is now.
      content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}
    Refusal:
      description: >-
        400 bad input, 401 or 403 not signed in, 403 not allowed, 404 not the caller's, 409 not trained or a conflict,
        413 too large, 415 not JSON, 429 throttled. Nothing was changed.
      content:
        application/json:
          schema:
            type: object
            required: [detail]
            properties:
              detail: {type: string}
              field: {type: string, description: The field at fault.}
  schemas:
    Scope: {type: [string, "null"], minLength: 1, maxLength: 100, default: default}
    InScope: {type: object, properties: {scope: {$ref: "#/components/schemas/Scope"}}}
    Tag: {type: string, maxLength: 200}
    Tags: {type: array, maxItems: 200, items: {$ref: "#/components/schemas/Tag"}}
    Context:
      type: object
      properties:
        url: {type: [string, "null"], maxLength: 8192}
        title: {type: [string, "null"], examples: [Night trains in Europe]}
        description: {type: [string, "null"]}
        tags: {type: [array, "null"], maxItems: 200, items: {$ref: "#/components/schemas/Tag"}, description: Already chosen.}
        limit: {type: [integer, "null"], minimum: 0, maximum: 100, description: "5 for suggest, 10 for complete."}
        object: {type: [string, integer, "null"], description: The primary key of what is being edited.}
        model: {type: [string, "null"], description: "That object's model, as in `blog.article`, if several share the scope."}
    Question:
      allOf:
        - $ref: "#/components/schemas/Context"
        - type: object
          properties:
            method:
              enum: [default, wLM, tLM, CombLM, wLDA, tLDA, TT, UTT, cooccurrence,
                     wLM+wLDA, wLM+tLDA, wLM+TT, wLM+UTT, tLM+wLDA, tLM+tLDA, tLM+TT, tLM+UTT, null]
            diversify: {enum: [default, none, edc, gdc, null]}
            min_score: {type: [number, "null"], minimum: 0, maximum: 1, description: 0 fills the list.}
    Suggestions:
      type: object
      required: [suggestions]
      properties:
        suggestions:
          type: array
          items:
            type: object
            required: [tag, score, reason, is_new]
            properties:
              tag: {type: string}
              score: {type: number, description: "With the default method, the probability that the caller picks it."}
              reason: {type: string}
              is_new: {type: boolean, description: No post that the caller can see has it yet.}
    PostInput:
      type: object
      properties:
        url: {type: string, minLength: 1, maxLength: 8192, description: Or an id such as `isbn:9780141439518`.}
        title: {type: string}
        description: {type: string}
        notes: {type: string, description: "Private, even on a public post."}
        tags: {$ref: "#/components/schemas/Tags"}
        hidden_tags: {$ref: "#/components/schemas/Tags", description: Tags that others never see.}
        unconfirmed_tags: {$ref: "#/components/schemas/Tags", description: Those of `tags` that no person chose.}
        public: {type: boolean, default: false}
        created: {type: [string, "null"], format: date-time}
    Post:
      type: object
      required: [id, scope, url, title, description, notes, public, tags, hidden_tags, unconfirmed_tags, created, modified]
      properties:
        id: {type: integer}
        scope: {type: string}
        url: {type: string}
        title: {type: string}
        description: {type: string}
        notes: {type: string}
        public: {type: boolean}
        tags: {$ref: "#/components/schemas/Tags"}
        hidden_tags: {$ref: "#/components/schemas/Tags"}
        unconfirmed_tags: {$ref: "#/components/schemas/Tags", description: Those of `tags` that no person chose.}
        created: {type: [string, "null"], description: ISO 8601. Null if it was imported without a date.}
        modified: {type: string, description: ISO 8601.}
    Page:
      type: object
      required: [count, next, previous, results]
      properties:
        count: {type: integer}
        next: {type: [string, "null"]}
        previous: {type: [string, "null"]}
        results: {type: array}
    Topic:
      type: object
      required: [share, tags]
      properties:
        share: {type: number, description: Of all uses of tags.}
        tags:
          type: array
          items:
            type: object
            required: [tag, probability]
            properties: {tag: {type: string}, probability: {type: number}}
    Work:
      type: object
      required: [state, progress, started, finished, error]
      properties:
        state: {enum: [wanted, running, done, failed]}
        progress: {type: number, minimum: 0, maximum: 1}
        started: {type: [string, "null"]}
        finished: {type: [string, "null"]}
        error: {type: string}
    Run:
      allOf:
        - $ref: "#/components/schemas/Work"
        - type: object
          required: [id, scope, reason, index_only, requested, stages]
          properties:
            id: {type: integer}
            scope: {type: string}
            reason: {type: string}
            index_only: {type: boolean}
            requested: {type: string}
            stages:
              type: array
              items:
                allOf:
                  - $ref: "#/components/schemas/Work"
                  - {type: object, required: [name], properties: {name: {type: string}}}
