-- wrk's script: load.lua -- PATTERN LINKS [KEY]. It prints one line of JSON at the end.
local ffi = require("ffi")
ffi.cdef("int getpid(void); int kill(int pid, int signal);")
local SIGINT = 2

local agents = {
  "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0.0.0 Safari/537.36",
  "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0.0.0 Safari/537.36 Edg/131.0.0.0",
  "Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:133.0) Gecko/20100101 Firefox/133.0",
  "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.1 Safari/605.1.15",
  "Mozilla/5.0 (iPhone; CPU iPhone OS 18_1 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.1 Mobile/15E148 Safari/604.1",
  "Mozilla/5.0 (iPad; CPU OS 17_7 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.7 Mobile/15E148 Safari/604.1",
  "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0.0.0 Mobile Safari/537.36",
  "Mozilla/5.0 (Linux; Android 14; SM-S921B) AppleWebKit/537.36 (KHTML, like Gecko) SamsungBrowser/27.0 Chrome/125.0.0.0 Mobile Safari/537.36",
}
local referrers = {
  "",
  "",
  "Referer: https://t.co/\r\n",
  "Referer: https://www.google.com/\r\n",
  "Referer: https://l.facebook.com/\r\n",
  "Referer: https://www.linkedin.com/feed/\r\n",
  "Referer: https://news.ycombinator.com/item?id=42424242\r\n",
}

local endings, links, key = {}, 0, nil
local asked = 0

local function visit(code)
  return "GET /" .. code .. endings[math.random(#endings)]
end

-- As seededCode in tests/support/seed.js.
local function visit_link(number)
  return visit(string.format("B%06x", number * 10368889 % 16777216))
end

local patterns = {}

-- 80% of the requests go to 20% of the links: every fifth.
function patterns.popular()
  local fifth = math.random(math.floor(links / 5)) * 5
  return visit_link(math.random() < 0.8 and fifth or fifth - math.random(4))
end

-- Each link once, and then the run ends.
function patterns.once()
  if asked == links then
    wrk.thread:stop()
    ffi.C.kill(ffi.C.getpid(), SIGINT)
  end
  return visit_link(asked)
end

function patterns.unknown()
  return visit("Unknwn1")
end

function patterns.scan()
  return visit(string.format("Z%06x", math.random(16777215)))
end

function patterns.create()
  local body = '{"longUrl":"https://shop.example.com/products/winter/item-' .. asked ..
    '?utm_source=newsletter&utm_medium=email&utm_campaign=january"}'
  local headers = { ["Content-Type"] = "application/json", Authorization = "Bearer " .. key }
  return wrk.format("POST", "/v1/urls", headers, body)
end

local pattern

function init(args)
  pattern, links, key = patterns[args[1]], tonumber(args[2]), args[3]
  for _, agent in ipairs(agents) do
    for _, referrer in ipairs(referrers) do
      endings[#endings + 1] = " HTTP/1.1\r\nHost: " .. wrk.host .. ":" .. wrk.port ..
        "\r\nUser-Agent: " .. agent .. "\r\nAccept: text/html,*/*;q=0.8\r\n" .. referrer .. "\r\n"
    end
  end
end

function request()
  asked = asked + 1
  return pattern()
end

function done(summary, latency)
  local errors = summary.errors
  io.write(string.format(
    '{"requests":%d,"seconds":%f,"refused":%d,"broken":%d,"p50":%f,"p99":%f}\n',
    summary.requests, summary.duration / 1e6, errors.status,
    errors.connect + errors.read + errors.write + errors.timeout,
    latency:percentile(50) / 1000, latency:percentile(99) / 1000))
end
