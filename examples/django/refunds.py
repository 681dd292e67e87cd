"""A refund backend for an HTTP tool, in one file. Needs Django and PyJWT.

    AGENT_RUN_SECRET=... python3 refunds.py runserver --noreload 127.0.0.1:8000
"""

import json
import os
import secrets
import threading
from functools import wraps

import jwt
from django.conf import settings
from django.core.management import execute_from_command_line
from django.http import JsonResponse
from django.urls import path
from django.views.decorators.http import require_POST

settings.configure(ROOT_URLCONF=__name__, ALLOWED_HOSTS=["127.0.0.1", "localhost"], SECRET_KEY=secrets.token_hex())

# A real shop keeps both in its database, and changes them in one transaction.
ORDERS = {"A-17": {"customer": "customer-1", "paid": 120, "refunded": 0}}
REPLIES = {}
LOCK = threading.Lock()


def refuse(status, message):
    return JsonResponse({"message": message}, status=status)


def for_order(view):
    """Admits only the order's own customer, and answers a repeated request as it did the first."""

    @require_POST
    @wraps(view)
    def checked(request, number):
        try:
            user = jwt.decode(
                request.headers.get("Agent-Run-Identity", ""),
                os.environ["AGENT_RUN_SECRET"],
                algorithms=["HS256"],
                audience=f"{request.scheme}://{request.get_host()}",
            )
        except jwt.InvalidTokenError:
            return refuse(401, "The request is not from the gateway.")
        order = ORDERS.get(number)
        if not order or user["visitor"] or (user["site"], user["sub"]) != ("default", order["customer"]):
            return refuse(404, f"You have no order {number}.")

        key = request.headers.get("Idempotency-Key")
        with LOCK:
            reply = REPLIES.get(key) or view(order, json.loads(request.body))
            if key and reply.status_code == 200:
                REPLIES[key] = reply
        return JsonResponse(json.loads(reply.content), status=reply.status_code)

    return checked


@for_order
def preview(order, _input):
    return JsonResponse({"paid": order["paid"], "refunded so far": order["refunded"]})


@for_order
def refund(order, request):
    before = order["refunded"]
    if not 0 < request["amount"] <= order["paid"] - before:
        return refuse(409, f"Only {order['paid'] - before} is left to refund.")
    order["refunded"] += request["amount"]
    return JsonResponse({"before": before, "after": order["refunded"]})


@for_order
def cancel(order, done):
    if order["refunded"] != done["output"]["after"]:
        return refuse(409, "The order has changed since.")
    order["refunded"] = done["output"]["before"]
    return JsonResponse({})


urlpatterns = [
    path("orders/<number>/refund/preview", preview),
    path("orders/<number>/refund", refund),
    path("orders/<number>/refund/cancel", cancel),
]

if __name__ == "__main__":
    execute_from_command_line()
