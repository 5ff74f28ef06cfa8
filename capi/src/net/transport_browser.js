// The Emscripten library under transport_browser.c and http_browser.c. It is ES5 and never calls
// into wasm, so that it also serves as a .jslib for Unity's WebGL. Nothing here throws: that would
// unwind through C.
// It uses none of Emscripten's string helpers, which some versions lack unless they are asked for and
// others cannot be asked for. An address above 2 GiB arrives as a negative number, hence `>>> 0`.
//
// A host may make the sockets itself, to learn of their activity or to bring another WebSocket:
// Module.syntityCreateSocket(url, protocol, caFile, maxMessageBytes). Such a host calls the socket's
// syntityFarewell() when the page is left. For any other host, this library does.
//
// Module.syntityPrepareRequest(request) sees each HTTP request before it starts. It may set `notify`,
// to learn of activity; `body`, a Blob that is sent in place of what C would write; and `start`.
mergeInto(LibraryManager.library, {
  $SynSockets: {
    // The values of syn_transport_state.
    OPENING: 0,
    OPEN: 1,
    CLOSED: 2,
    // A WebSocket cannot be paused, so a world that is not polled loses its connection once this
    // much waits, and catches up when it reconnects.
    MAX_UNREAD_BYTES: 67108864,
    BYTES_PER_MESSAGE: 128,
    lastId: 0,
    links: {},

    readText: function (address) {
      var start = address >>> 0;
      return new TextDecoder().decode(HEAPU8.slice(start, HEAPU8.indexOf(0, start)));
    },

    // Writes as many whole characters as fit, and a NUL.
    writeText: function (text, address, capacity) {
      var bytes = new Uint8Array(capacity);
      new TextEncoder().encodeInto(text, bytes.subarray(0, capacity - 1));
      HEAPU8.set(bytes, address >>> 0);
    },

    end: function (link, reason) {
      if (link.state !== SynSockets.CLOSED) {
        link.state = SynSockets.CLOSED;
        link.reason = reason;
        link.socket.close(1000);
      }
    },

    // Ends the session, so that the server does not keep it for its grace period. A page that returns
    // from the back/forward cache finds its connection lost, and joins again.
    sayFarewell: function (link) {
      if (link.farewell && link.socket.readyState === link.socket.OPEN) {
        link.socket.send(link.farewell);
      }
      SynSockets.end(link, "the page was left");
    },

    leavePage: function () {
      for (var id in SynSockets.links) {
        SynSockets.sayFarewell(SynSockets.links[id]);
      }
    },

    receive: function (link, data, maxMessageBytes) {
      if (link.state === SynSockets.CLOSED) {
        return;
      }
      if (typeof data === "string") {
        SynSockets.end(link, "the server sent text in place of a binary message");
      } else if (data.byteLength > maxMessageBytes) {
        SynSockets.end(link, "the server sent a message of over " + maxMessageBytes + " bytes");
      } else if (link.unreadBytes > SynSockets.MAX_UNREAD_BYTES) {
        SynSockets.end(link, "too much arrived while the world was not polled");
      } else {
        link.messages.push(data);
        link.unreadBytes += data.byteLength + SynSockets.BYTES_PER_MESSAGE;
      }
    },

    listen: function (link, maxMessageBytes) {
      link.socket.binaryType = "arraybuffer";
      link.socket.onopen = function () {
        link.state = SynSockets.OPEN;
      };
      link.socket.onmessage = function (event) {
        SynSockets.receive(link, event.data, maxMessageBytes);
      };
      link.socket.onerror = link.socket.onclose = function (event) {
        // Browsers hide the cause of an error from the page.
        var opening = link.state === SynSockets.OPENING;
        var guess = opening
          ? "no server answered, or it refused this page's origin"
          : "the connection was lost";
        SynSockets.end(link, event.reason || event.message || guess);
      };
    },
  },

  // Gives the id of a new socket, or 0 and the reason.
  syn_socket_open__deps: ["$SynSockets"],
  syn_socket_open: function (urlText, protocolText, caFileText, maxBytes, outReason, capacity) {
    var url = SynSockets.readText(urlText);
    var protocol = SynSockets.readText(protocolText);
    var create = Module.syntityCreateSocket;
    var link = { state: SynSockets.OPENING, reason: "", messages: [], taken: 0, unreadBytes: 0 };
    try {
      link.socket = create
        ? create(url, protocol, SynSockets.readText(caFileText), maxBytes >>> 0)
        : new WebSocket(url, protocol);
    } catch (error) {
      SynSockets.writeText(String(error.message), outReason, capacity);
      return 0;
    }
    SynSockets.listen(link, maxBytes >>> 0);
    link.socket.syntityFarewell = SynSockets.sayFarewell.bind(null, link);
    if (!create && typeof addEventListener === "function") {
      addEventListener("pagehide", SynSockets.leavePage);
    }
    SynSockets.links[++SynSockets.lastId] = link;
    return SynSockets.lastId;
  },

  syn_socket_close__deps: ["$SynSockets"],
  syn_socket_close: function (id) {
    SynSockets.end(SynSockets.links[id], "");
    delete SynSockets.links[id];
  },

  // Gives a syn_transport_state, and the reason if it is closed.
  syn_socket_state__deps: ["$SynSockets"],
  syn_socket_state: function (id, outReason, capacity) {
    var link = SynSockets.links[id];
    if (link.state === SynSockets.CLOSED) {
      SynSockets.writeText(link.reason, outReason, capacity);
    }
    return link.state;
  },

  // A socket that is closing drops the message, and its state soon tells why.
  syn_socket_send__deps: ["$SynSockets"],
  syn_socket_send: function (id, bytes, length) {
    var socket = SynSockets.links[id].socket;
    try {
      if (socket.readyState === socket.OPEN) {
        socket.send(HEAPU8.slice(bytes >>> 0, (bytes >>> 0) + length));
      }
      return true;
    } catch (_error) {
      return false;
    }
  },

  syn_socket_set_farewell__deps: ["$SynSockets"],
  syn_socket_set_farewell: function (id, bytes, length) {
    SynSockets.links[id].farewell = HEAPU8.slice(bytes >>> 0, (bytes >>> 0) + length);
  },

  syn_console_error__deps: ["$SynSockets"],
  syn_console_error: function (text) {
    console.error("syntity: " + SynSockets.readText(text));
  },

  syn_socket_unsent__deps: ["$SynSockets"],
  syn_socket_unsent: function (id) {
    return SynSockets.links[id].socket.bufferedAmount;
  },

  // Gives the length of the next message, or -1.
  syn_socket_peek__deps: ["$SynSockets"],
  syn_socket_peek: function (id) {
    var link = SynSockets.links[id];
    return link.taken < link.messages.length ? link.messages[link.taken].byteLength : -1;
  },

  // Moves the next message to `outBytes`.
  syn_socket_take__deps: ["$SynSockets"],
  syn_socket_take: function (id, outBytes) {
    var link = SynSockets.links[id];
    HEAPU8.set(new Uint8Array(link.messages[link.taken++]), outBytes >>> 0);
    if (link.taken === link.messages.length) {
      link.messages.length = link.taken = link.unreadBytes = 0;
    }
  },

  $SynRequests: {
    MAX_UNREAD_BYTES: 1048576,
    lastId: 0,
    all: {},

    // What `start` calls as the answer comes, and what it replaces.
    create: function () {
      var nothing = function () {};
      var request = {
        sent: 0,
        answerSize: 0,
        code: 0,
        wantsBody: false,
        pieces: [],
        unreadBytes: 0,
        outcome: 0,
        start: SynRequests.start,
        notify: nothing,
        resume: nothing,
        abort: nothing,
        begin: function (code, size) {
          request.code = code;
          request.answerSize = size || 0;
        },
        // Says whether there is room for more. If not, `resume` is called once there is.
        receive: function (piece) {
          request.pieces.push(piece);
          request.unreadBytes += piece.length;
          request.notify();
          return request.unreadBytes < SynRequests.MAX_UNREAD_BYTES;
        },
        end: function (error) {
          if (request.outcome === 0) {
            request.outcome = error ? -1 : 1;
            request.reason = error ? String(error.message) : "";
            request.notify();
          }
        },
      };
      return request;
    },

    // Browsers hide the cause of an error from the page.
    fail: function (request) {
      var guess = "no server answered, the connection was lost, or this page's origin is refused";
      request.end({ message: guess });
    },

    // A browser streams a body only from a Blob, which it may keep on disk.
    start: function (request) {
      var parts = [];
      var length = 0;
      var send = function (body) {
        var showsProgress = request.method === "PUT" && typeof XMLHttpRequest === "function";
        request.wantsBody = false;
        (showsProgress ? SynRequests.upload : SynRequests.download)(request, body);
      };
      request.write = function (bytes) {
        parts.push(new Blob([bytes.slice()]));
        length += bytes.length;
        if (length >= request.size) {
          send(new Blob(parts));
        }
      };
      request.wantsBody = true;
      if (request.body || request.size === 0) {
        send(request.body);
      }
    },

    upload: function (request, body) {
      var sender = new XMLHttpRequest();
      sender.open(request.method, request.url);
      for (var name in request.headers) {
        sender.setRequestHeader(name, request.headers[name]);
      }
      sender.responseType = "arraybuffer";
      sender.upload.onprogress = function (event) {
        request.sent = event.loaded;
        request.notify();
      };
      sender.onload = function () {
        request.begin(sender.status, 0);
        request.receive(new Uint8Array(sender.response));
        request.end();
      };
      sender.onerror = SynRequests.fail.bind(null, request);
      request.abort = sender.abort.bind(sender);
      sender.send(body);
    },

    download: function (request, body) {
      var controller = new AbortController();
      var settings = { method: request.method, headers: request.headers, redirect: "error" };
      settings.body = body;
      settings.signal = controller.signal;
      request.abort = controller.abort.bind(controller);
      var readOn = function (reader) {
        return reader.read().then(
          function (result) {
            if (result.done) {
              request.end();
            } else if (request.receive(result.value)) {
              readOn(reader);
            } else {
              request.resume = function () {
                request.resume = function () {};
                readOn(reader);
              };
            }
          },
          SynRequests.fail.bind(null, request),
        );
      };
      fetch(request.url, settings).then(
        function (answer) {
          request.begin(answer.status, Number(answer.headers.get("Content-Length")));
          return answer.body ? readOn(answer.body.getReader()) : request.end();
        },
        SynRequests.fail.bind(null, request),
      );
    },
  },

  // Gives the id of a new request, whose state tells if it could not start.
  syn_request_open__deps: ["$SynSockets", "$SynRequests"],
  syn_request_open: function (method, url, headers, caFile, size) {
    var request = SynRequests.create();
    request.method = SynSockets.readText(method);
    request.url = SynSockets.readText(url);
    request.caFile = SynSockets.readText(caFile);
    request.size = size;
    request.headers = {};
    SynSockets.readText(headers).replace(/(.*?): (.*)\n/g, function (_line, name, value) {
      request.headers[name] = value;
    });
    try {
      if (Module.syntityPrepareRequest) {
        Module.syntityPrepareRequest(request);
      }
      request.start(request);
    } catch (error) {
      request.end(error);
    }
    SynRequests.all[++SynRequests.lastId] = request;
    return SynRequests.lastId;
  },

  syn_request_close__deps: ["$SynRequests"],
  syn_request_close: function (id) {
    SynRequests.all[id].abort();
    delete SynRequests.all[id];
  },

  // Fills a syn_http_state as four doubles. Gives 1 once all has been read, or -1 and the reason.
  syn_request_state__deps: ["$SynSockets", "$SynRequests"],
  syn_request_state: function (id, outNumbers, outReason, capacity) {
    var request = SynRequests.all[id];
    var wantsBody = request.wantsBody && request.code === 0;
    var numbers = new Float64Array([request.sent, request.answerSize, request.code, wantsBody]);
    HEAPU8.set(new Uint8Array(numbers.buffer), outNumbers >>> 0);
    if (request.outcome < 0) {
      SynSockets.writeText(request.reason, outReason, capacity);
    }
    return request.outcome > 0 && request.unreadBytes > 0 ? 0 : request.outcome;
  },

  // Moves as much of the answer to `outBytes` as has come and fits, and gives its length.
  syn_request_read__deps: ["$SynRequests"],
  syn_request_read: function (id, outBytes, capacity) {
    var request = SynRequests.all[id];
    var length = 0;
    var piece;
    var taken;
    while (request.pieces.length > 0 && length < capacity) {
      piece = request.pieces.shift();
      taken = piece.subarray(0, capacity - length);
      HEAPU8.set(taken, (outBytes >>> 0) + length);
      length += taken.length;
      if (taken.length < piece.length) {
        request.pieces.unshift(piece.subarray(taken.length));
      }
    }
    request.unreadBytes -= length;
    if (request.unreadBytes < SynRequests.MAX_UNREAD_BYTES) {
      request.resume();
    }
    return length;
  },

  // Lends the body's next bytes.
  syn_request_write__deps: ["$SynRequests"],
  syn_request_write: function (id, bytes, length) {
    var request = SynRequests.all[id];
    try {
      request.write(HEAPU8.subarray(bytes >>> 0, (bytes >>> 0) + length));
    } catch (error) {
      request.end(error);
    }
  },
});
